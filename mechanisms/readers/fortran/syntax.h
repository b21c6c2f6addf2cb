/* Fortran as parsed. What is outside the subset stays in the tree as a problem, which matters only if it is reached. */
#ifndef MECHANISMS_READERS_FORTRAN_SYNTAX_H
#define MECHANISMS_READERS_FORTRAN_SYNTAX_H

#include "mechanisms/model/mechanism.h"

enum { MAX_NESTING = 200 }; /* of parentheses, of constructs and of procedures */

enum type { TYPE_UNDECLARED, TYPE_REAL, TYPE_INTEGER, TYPE_LOGICAL, TYPE_STRING, TYPE_RECORD, TYPE_UNSUPPORTED };

/* From the loosest binding to the tightest. */
enum joiner {
    JOIN_EQUIVALENT,
    JOIN_NOT_EQUIVALENT,
    JOIN_OR,
    JOIN_AND,
    JOIN_EQUAL,
    JOIN_NOT_EQUAL,
    JOIN_LESS,
    JOIN_LESS_EQUAL,
    JOIN_GREATER,
    JOIN_GREATER_EQUAL,
    JOIN_ADD,
    JOIN_SUBTRACT,
    JOIN_MULTIPLY,
    JOIN_DIVIDE,
    JOIN_POWER
};

enum expression_kind {
    EXPRESSION_LITERAL,
    EXPRESSION_NAME,  /* name(operands)%component: a variable, an element or a call */
    EXPRESSION_CHAIN, /* operands, each joined to the result so far; a long sum is thus not a deep tree */
    EXPRESSION_NEGATE,
    EXPRESSION_NOT,
    EXPRESSION_ARRAY,  /* (/ operands /) */
    EXPRESSION_REPEAT, /* (operands, name = range), within an array */
    EXPRESSION_RANGE,
    EXPRESSION_BROKEN
};

/* A key is a name in lower case. Lists are linked through next. */
struct expression {
    enum expression_kind kind;
    enum type type;
    enum joiner joiner;
    bool has_arguments;
    double number;
    const char *name, *key, *keyword, *problem;
    struct expression *operands, *component, *next;
    struct expression *range[3]; /* first, last and stride; each may be NULL */
};

enum statement_kind {
    STATEMENT_ASSIGN,
    STATEMENT_CALL,
    STATEMENT_IF,
    STATEMENT_DO, /* counted if it has a target, else while its value, if any, is true */
    STATEMENT_EXIT,
    STATEMENT_CYCLE,
    STATEMENT_RETURN,
    STATEMENT_STOP,
    STATEMENT_OPAQUE, /* not supported: what its body assigns is unknown */
    STATEMENT_JUMP    /* not supported: what the whole procedure assigns is unknown */
};

struct statement {
    enum statement_kind kind;
    struct hc_place place;
    struct expression *target, *value;
    struct statement *body, *otherwise, *next;
    const char *problem;
};

struct declaration {
    const char *name, *key;
    struct hc_place place;
    struct unit *unit;
    enum type type;
    bool parameter, optional;
    struct expression *dimensions, *initial;
};

/* A module, a procedure, or code outside both. */
struct unit {
    enum { UNIT_MODULE, UNIT_FUNCTION, UNIT_SUBROUTINE } kind;
    const char *name;
    struct hc_place place;
    struct unit *parent;
    bool built_in, elemental;
    struct expression *dummies, *result;
    GHashTable *declarations; /* key -> struct declaration */
    GHashTable *procedures;   /* key -> struct unit */
    GHashTable *generics;     /* key -> GPtrArray of the keys of the procedures that it stands for */
    struct statement *body;
};

struct token {
    enum { TOKEN_END, TOKEN_NAME, TOKEN_LITERAL, TOKEN_SYMBOL } kind;
    enum type type;
    const char *text, *key; /* an operator's key is its modern spelling */
    double number;
};

/* One statement's text, less comments and continuation marks. */
struct line {
    struct hc_place place;
    const char *text;
};

/* Owns everything parsed. */
struct syntax {
    GPtrArray *memory, *units;
    GStringChunk *strings;
    struct unit *everywhere;        /* the variables and procedures of all the user's modules and blocks */
    GHashTable *components;         /* of all derived types: key -> struct declaration */
    GHashTable *macros;             /* the names that #define has given */
    GHashTable *literals;           /* string -> the number that stands for it, which can only be compared */
    struct hc_mechanism *mechanism; /* which is told of warnings and included files */
    size_t bytes;
    int includes;
};

/* A place in a list of lines. The first problem met in a statement is kept, and stops the parse of that statement. */
struct parser {
    struct syntax *syntax;
    const GArray *lines;
    guint next_line;
    struct hc_place place;
    GArray *tokens;
    const struct token *at; /* NULL after the last line */
    int label, depth, constructs;
    const char *problem;
    struct unit *unit;
    const char *disorder; /* why the constructs of this unit do not nest properly */
    struct hc_place disorder_place;
    int closed_label; /* of the statement that has just ended a labelled DO, and may end outer ones too */
};

/* syntax.c */
void hc_syntax_init(struct syntax *syntax, struct hc_mechanism *mechanism);
void hc_syntax_clear(struct syntax *syntax);
void *hc_syntax_allocate(struct syntax *syntax, size_t size);
const char *hc_syntax_printf(struct syntax *syntax, const char *format, ...) G_GNUC_PRINTF(2, 3);
const char *hc_syntax_key(struct syntax *syntax, const char *name);
struct unit *hc_syntax_new_unit(struct syntax *syntax, struct unit *parent);

/* lines.c: appends the statements of a text to lines. */
bool hc_split_lines(struct syntax *syntax, const char *text, struct hc_place place, bool fixed_form, GArray *lines,
                    GError **error);

/* tokens.c */
void hc_parser_start(struct parser *parser, struct syntax *syntax, const GArray *lines);
void hc_parser_next_line(struct parser *parser);
bool hc_parser_sees(const struct parser *parser, const char *key);
bool hc_parser_accept(struct parser *parser, const char *key);
/* Accepts "end if" also as "endif". */
bool hc_parser_accept_pair(struct parser *parser, const char *first, const char *second);
void hc_parser_expect(struct parser *parser, const char *key);
void hc_parser_expect_end(struct parser *parser);
void hc_parser_fail(struct parser *parser, const char *wanted);
/* The token after the parenthesis that closes this one, or the token itself if it opens none. */
const struct token *hc_skip_parentheses(const struct token *token);

/* expressions.c: none returns NULL, other than for an empty list. */
struct expression *hc_new_expression(struct parser *parser, enum expression_kind kind);
struct expression *hc_broken_expression(struct parser *parser, const char *problem);
struct expression *hc_parse_expression(struct parser *parser);
struct expression *hc_parse_name(struct parser *parser);
struct expression *hc_parse_reference(struct parser *parser);
struct expression *hc_parse_arguments(struct parser *parser);
struct expression *hc_parse_loop_range(struct parser *parser);

/* declarations.c */
enum type hc_parse_type(struct parser *parser);
struct declaration *hc_declare(struct parser *parser, GHashTable *declarations, const struct expression *name);
/* Takes one or more whole lines if they specify rather than execute. */
bool hc_parse_specification(struct parser *parser);

/* statements.c */
bool hc_sees_assignment(const struct parser *parser);
/* Parses up to a line that starts or ends a program unit. */
struct statement *hc_parse_body(struct parser *parser);

/* units.c */
bool hc_sees_unit_boundary(struct parser *parser);
/* Returns the unit that holds the code outside modules and procedures. */
struct unit *hc_parse_units(struct syntax *syntax, const GArray *lines, bool built_in);

#endif
