/* An entry of the cache is NAME.so and NAME.sha256, the digest that shows it whole. NAME is a digest of the source, the
 * compiler and its flags. NAME.lock lets one process compile while the others wait. */
#include "mechanisms/generate/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <config.h>
#include <glib/gstdio.h>
#include <hetchem/vector/variants.h>

#include "mechanisms/generate/source.h"

HC_VARIANT_TABLE(struct hc_executor_list, hc_builtin_executors);

struct entry {
    char *source, *command;
    const char *symbol;
    char *path; /* less its extension */
};

static void entry_clear(struct entry *entry)
{
    g_free(entry->source);
    g_free(entry->command);
    g_free(entry->path);
}

char *hc_cache_folder(void)
{
    const char *chosen = g_getenv("HETCHEM_CACHE");
    return chosen && *chosen ? g_canonicalize_filename(chosen, NULL)
                             : g_build_filename(g_get_user_cache_dir(), "hetchem", "kernels", NULL);
}

/* Takes the source, which defines the symbol. */
static struct entry entry_of(char *source, const char *symbol, enum hc_isa isa, const char *flags, const char *folder)
{
    static const char *const isa_flags[HC_ISA_COUNT] = {"-DHC_LANES=1", "", "-mavx2 -mfma",
                                                        "-mavx512f -mavx512dq -mavx512vl -mavx512bw -mfma"};
    const char *compiler = g_getenv("HETCHEM_CC");
    struct entry entry = {.source = source, .symbol = symbol};
    entry.command = g_strdup_printf("%s -std=c11 -w -ffp-contract=off -fPIC -shared %s %s",
                                    compiler && *compiler ? compiler : HC_BUILD_CC, flags, isa_flags[isa]);
    g_autofree char *identity = g_strconcat(HC_BUILD_HOST, entry.command, entry.source, NULL);
    g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);
    entry.path = g_build_filename(folder, name, NULL);
    return entry;
}

static char *kernel_source(const struct hc_plan *plan)
{
    GString *source = g_string_new(hc_text_prelude_h);
    hc_generate_functions(source, plan, "kernel");
    g_string_append(source, "const struct hc_executor_calls hc_kernel = ");
    hc_generate_calls(source, plan, "kernel");
    g_string_append(source, ";\n");
    return g_string_free(source, FALSE);
}

static char *file_of(const struct entry *entry, const char *extension)
{
    return g_strconcat(entry->path, extension, NULL);
}

static char *digest_of(const char *path, GError **error)
{
    g_autofree char *bytes = NULL;
    gsize length;
    return g_file_get_contents(path, &bytes, &length, error)
               ? g_compute_checksum_for_data(G_CHECKSUM_SHA256, (guchar *)bytes, length)
               : NULL;
}

/* Returns false without an error if there is no such entry. */
static bool load(const struct entry *entry, struct hc_generated *generated, GError **error)
{
    g_autofree char *library = file_of(entry, ".so");
    g_autofree char *digest_file = file_of(entry, ".sha256");
    g_autofree char *expected = NULL;
    if (!g_file_get_contents(digest_file, &expected, NULL, NULL))
        return false;
    g_autofree char *digest = digest_of(library, NULL);
    if (g_strcmp0(digest, expected) != 0)
        return hc_fail(error, HC_BAD_INPUT, "the cached kernel %s was damaged", library);
    generated->module = g_module_open(library, G_MODULE_BIND_LOCAL);
    if (generated->module && g_module_symbol(generated->module, entry->symbol, (gpointer *)&generated->calls))
        return true;
    hc_fail(error, HC_BAD_INPUT, "a kernel could not be loaded: %s", g_module_error());
    g_clear_pointer(&generated->module, g_module_close);
    return false;
}

static bool run_compiler(const struct entry *entry, const char *source, const char *library, GError **error)
{
    g_autofree char *quoted_source = g_shell_quote(source);
    g_autofree char *quoted_library = g_shell_quote(library);
    g_autofree char *line = g_strdup_printf("%s %s -o %s -lm", entry->command, quoted_source, quoted_library);
    g_autofree char *output = NULL;
    g_autofree char *messages = NULL;
    int status;
    if (!g_spawn_command_line_sync(line, &output, &messages, &status, error))
        return false;
    return status == 0 || hc_fail(error, HC_BAD_INPUT, "'%s' failed: %.300s", entry->command, g_strchomp(messages));
}

/* The library appears under its name only when whole, in case the file system does not lock. */
static bool compile(const struct entry *entry, GError **error)
{
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *source = g_strconcat(entry->path, ".", unique, ".c", NULL);
    g_autofree char *built = g_strconcat(entry->path, ".", unique, ".so", NULL);
    g_autofree char *library = file_of(entry, ".so");
    g_autofree char *digest_file = file_of(entry, ".sha256");
    g_autofree char *digest = NULL;
    if (g_file_set_contents(source, entry->source, -1, error) && run_compiler(entry, source, built, error))
        digest = digest_of(built, error);
    const bool done = digest &&
                      (g_rename(built, library) == 0 ||
                       hc_fail(error, HC_BAD_INPUT, "cannot write %s: %s", library, g_strerror(errno))) &&
                      g_file_set_contents(digest_file, digest, -1, error);
    g_unlink(source);
    g_unlink(built);
    return done;
}

static void compile_once(const struct entry *entry, struct hc_generated *generated, GError **error)
{
    g_autofree char *lock_file = file_of(entry, ".lock");
    const int lock = open(lock_file, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (lock < 0) {
        hc_fail(error, HC_BAD_INPUT, "cannot write %s: %s", lock_file, g_strerror(errno));
        return;
    }
    flock(lock, LOCK_EX);
    if (!load(entry, generated, NULL) && compile(entry, error) && load(entry, generated, error))
        generated->origin = "compiled";
    close(lock);
}

bool hc_cache_open(const char *folder, bool create, GError **error)
{
    GStatBuf status;
    if ((create && g_mkdir_with_parents(folder, 0700) != 0) || g_stat(folder, &status) != 0)
        return create && hc_fail(error, HC_BAD_INPUT, "cannot make the kernel cache %s: %s", folder, g_strerror(errno));
    if (status.st_uid != geteuid() || status.st_mode & (S_IWGRP | S_IWOTH))
        return hc_fail(error, HC_BAD_INPUT, "other users can write to the kernel cache %s, so it is not used", folder);
    return true;
}

static void find_in_cache(const struct hc_plan *plan, enum hc_isa isa, enum hc_precision precision, bool may_compile,
                          struct hc_generated *generated)
{
    g_autoptr(GError) damage = NULL;
    g_autoptr(GError) failure = NULL;
    g_autofree char *folder = hc_cache_folder();
    if (hc_cache_open(folder, may_compile, &failure)) {
        struct entry entry =
            entry_of(kernel_source(plan), "hc_kernel", isa,
                     precision == HC_SINGLE ? "-O1 -DHC_PRECISION=32" : "-O1 -DHC_PRECISION=64", folder);
        if (!load(&entry, generated, &damage) && may_compile)
            compile_once(&entry, generated, &failure);
        entry_clear(&entry);
    }
    if (failure || damage)
        generated->notice = g_strdup_printf("%s; %s", (failure ? failure : damage)->message,
                                            generated->calls ? "it was compiled again"
                                                             : "the table kernel runs instead, with the same results");
}

struct hc_generated hc_generated_find(const struct hc_plan *plan, enum hc_isa isa, enum hc_precision precision,
                                      bool may_compile)
{
    const struct hc_executor_list *builtin = hc_builtin_executors[isa][precision];
    for (int i = 0; i < builtin->count; i++)
        if (g_str_equal(builtin->executors[i].key, plan->key))
            return (struct hc_generated){.calls = &builtin->executors[i], .origin = "built in"};
    struct hc_generated generated = {.origin = "cached"};
    find_in_cache(plan, isa, precision, may_compile, &generated);
    return generated;
}

GModule *hc_cache_compile(const char *source, const char *symbol, enum hc_isa isa, const char *flags, GError **error)
{
    struct hc_generated generated = {0};
    g_autofree char *folder = hc_cache_folder();
    if (hc_cache_open(folder, true, error)) {
        struct entry entry = entry_of(g_strdup(source), symbol, isa, flags, folder);
        compile_once(&entry, &generated, error);
        entry_clear(&entry);
    }
    return generated.module;
}

void hc_generated_clear(struct hc_generated *generated)
{
    g_clear_pointer(&generated->module, g_module_close);
    g_clear_pointer(&generated->notice, g_free);
    generated->calls = NULL;
}
