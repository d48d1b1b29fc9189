// The module tensa.internal.tar, which needs libarchive: reads an archive's members in order.
#include <archive.h>
#include <archive_entry.h>
#include <stdio.h>

#include "io/stream.h"
#include "support/arguments.h"

#define READER_TYPE "tensa.tar"

enum { BLOCK_BYTES = 64 << 10 };

typedef struct {
  FILE *file;
  struct archive *archive;
} reader;

static struct archive *check_archive(lua_State *L) {
  const reader *opened = luaL_checkudata(L, 1, READER_TYPE);
  if (!opened->archive) raise_error(L, "the archive is closed");
  return opened->archive;
}

// A warning, such as that a name is not in the locale's encoding, loses nothing.
static void check_result(lua_State *L, struct archive *archive, la_ssize_t result) {
  if (result >= ARCHIVE_WARN) return;
  const char *cause = archive_error_string(archive);
  raise_error(L, "not a whole tar archive: %s", cause ? cause : "it is damaged");
}

static int open_archive(lua_State *L) {
  const char *path = check_text(L, 1, "the path");
  reader *opened = lua_newuserdatauv(L, sizeof *opened, 0);
  *opened = (reader){0};
  luaL_setmetatable(L, READER_TYPE);
  check_status(L, open_stream(path, false, &opened->file));
  struct archive *archive = opened->archive = archive_read_new();
  if (!archive) raise_error(L, "not enough memory");
  archive_read_support_format_tar(archive);
  archive_read_support_filter_gzip(archive);
  archive_read_support_filter_bzip2(archive);
  archive_read_support_filter_xz(archive);
  archive_read_support_filter_zstd(archive);
  // Archives that were joined with cat have an end marker in the middle.
  check_result(L, archive, archive_read_set_options(archive, "tar:read_concatenated_archives"));
  check_result(L, archive, archive_read_open_fd(archive, fileno(opened->file), BLOCK_BYTES));
  return 1;
}

// The next member's name, its size, and "file", "folder" or "link"; or nothing at the end.
static int next_member(lua_State *L) {
  struct archive *archive = check_archive(L);
  struct archive_entry *entry = NULL;
  int result = archive_read_next_header(archive, &entry);
  if (result == ARCHIVE_EOF) return 0;
  check_result(L, archive, result == ARCHIVE_RETRY ? ARCHIVE_FATAL : result);
  const char *name = archive_entry_pathname(entry);
  if (!name) raise_error(L, "a member's name cannot be read");
  bool is_file = archive_entry_filetype(entry) == AE_IFREG && !archive_entry_hardlink(entry);
  lua_pushstring(L, name);
  lua_pushinteger(L, archive_entry_size(entry));
  lua_pushstring(L, is_file                                     ? "file"
                    : archive_entry_filetype(entry) == AE_IFDIR ? "folder"
                                                                : "link");
  return 3;
}

// The buffer grows with the bytes that are really there, whatever size the header claims.
static int read_member(lua_State *L) {
  luaL_Buffer bytes;
  luaL_buffinit(L, &bytes);
  la_ssize_t count = 0;
  do {
    char *room = luaL_prepbuffsize(&bytes, BLOCK_BYTES);
    count = archive_read_data(check_archive(L), room, BLOCK_BYTES);
    check_result(L, check_archive(L), count < 0 ? ARCHIVE_FATAL : ARCHIVE_OK);
    luaL_addsize(&bytes, (size_t)count);
  } while (count > 0);
  luaL_pushresult(&bytes);
  return 1;
}

static int close_archive(lua_State *L) {
  reader *opened = luaL_checkudata(L, 1, READER_TYPE);
  if (opened->archive) archive_read_free(opened->archive);
  if (opened->file) fclose(opened->file);
  *opened = (reader){0};
  return 0;
}

__attribute__((visibility("default"))) int luaopen_tensa_internal_tar(lua_State *L);

int luaopen_tensa_internal_tar(lua_State *L) {
  static const binding methods[] = {
      {"next", next_member, 0}, {"read", read_member, 0}, {"close", close_archive, 0}, {0}};
  static const binding functions[] = {{"open", open_archive, 0}, {0}};
  define_handle(L, READER_TYPE, methods);
  return open_private_module(L, functions);
}
