#include "codelets/solver/compile.h"

#include "mechanisms/generate/cache.h"
#include "runtime/nvrtc.h"

enum { DIGEST_LENGTH = 64 }; /* a file starts with the digest of the rest */

static char *path_of(const char *name, const char *extension, bool create)
{
    g_autofree char *folder = hc_cache_folder();
    return hc_cache_open(folder, create, NULL) ? g_strdup_printf("%s/%s.%s", folder, name, extension) : NULL;
}

GBytes *hc_device_cache_read(const char *name, const char *extension)
{
    g_autofree char *path = path_of(name, extension, false);
    g_autofree char *file = NULL;
    gsize length;
    if (!path || !g_file_get_contents(path, &file, &length, NULL) || length < DIGEST_LENGTH)
        return NULL;
    g_autoptr(GBytes) contents = g_bytes_new(file + DIGEST_LENGTH, length - DIGEST_LENGTH);
    g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, contents);
    return memcmp(digest, file, DIGEST_LENGTH) == 0 ? g_steal_pointer(&contents) : NULL;
}

void hc_device_cache_write(const char *name, const char *extension, const void *contents, size_t bytes)
{
    g_autofree char *path = path_of(name, extension, true);
    g_autofree char *digest = g_compute_checksum_for_data(G_CHECKSUM_SHA256, contents, bytes);
    g_autoptr(GString) file = g_string_append_len(g_string_new(digest), contents, (gssize)bytes);
    if (path)
        g_file_set_contents(path, file->str, (gssize)file->len, NULL);
}

static GBytes *find_image(const char *name, const char *text, int architecture, enum hc_precision precision,
                          GError **error)
{
    GBytes *image = hc_device_cache_read(name, "cubin");
    if (image)
        return image;
    image = hc_nvrtc_compile(text, architecture, precision, NULL, error);
    if (image)
        hc_device_cache_write(name, "cubin", g_bytes_get_data(image, NULL), g_bytes_get_size(image));
    return image;
}

/* What became of a text. A failure is kept too, so that each of a GPU's streams does not wait for it again. */
struct compiled {
    struct hc_program program;
    GBytes *image;
    GError *failure;
};

const struct hc_program *hc_program_from_text(const char *text, const struct hc_device *device,
                                              enum hc_precision precision, GError **error)
{
    static GMutex mutex;
    static GHashTable *known;
    g_autofree char *identity = g_strdup_printf("%d %d %d %s", device->kind, device->architecture, precision, text);
    g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);

    g_mutex_lock(&mutex);
    if (!known)
        known = g_hash_table_new(g_str_hash, g_str_equal);
    struct compiled *c = g_hash_table_lookup(known, name);
    if (!c) {
        c = g_new0(struct compiled, 1);
        c->program = (struct hc_program){.name = "the generated solver", .text = g_strdup(text)};
        if (device->kind == HC_CUDA)
            c->image = find_image(name, text, device->architecture, precision, &c->failure);
        c->program.images[precision] = c->image ? g_bytes_get_data(c->image, NULL) : NULL;
        g_hash_table_insert(known, g_steal_pointer(&name), c);
    }
    g_mutex_unlock(&mutex);
    if (c->failure)
        g_propagate_error(error, g_error_copy(c->failure));
    return c->failure ? NULL : &c->program;
}
