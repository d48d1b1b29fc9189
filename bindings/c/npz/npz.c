// The module tensa.internal.npz, which needs libzip. Members are counted from 1.
#include "formats/npz.h"

#include "support/collector.h"
#include "support/file_handles.h"

#define ARCHIVE_TYPE "tensa.npz-archive"

static npz_archive *check_archive(lua_State *L) { return luaL_checkudata(L, 1, ARCHIVE_TYPE); }

static int64_t check_member(lua_State *L) {
  int64_t member = check_integer(L, 2, "the member");
  if (member < 1) raise_expected(L, 2, "the member", "positive");
  return member - 1;
}

// Returns the archive and the names of its members.
static int open_archive(lua_State *L) {
  const input_file *file = check_input(L, 1);
  int64_t max_header_bytes = luaL_checkinteger(L, 2);
  npz_archive *archive = lua_newuserdatauv(L, sizeof *archive, 0);
  *archive = (npz_archive){.descriptor = -1};
  luaL_setmetatable(L, ARCHIVE_TYPE);
  tensa_status status = npz_open(archive, file->descriptor, file->size, max_header_bytes);
  if (status != TENSA_OK) npz_close(archive);
  check_status(L, status);
  count_opened_file(L, archive->descriptor);
  lua_newtable(L);
  for (int64_t member = 0; member < npz_member_count(archive); member++) {
    const char *name = NULL;
    check_status(L, npz_member_name(archive, member, &name));
    lua_pushstring(L, name);
    lua_rawseti(L, -2, member + 1);
  }
  return 2;
}

static int read_entry(lua_State *L) {
  stored_tensor stored;
  check_status(L, npz_read(check_archive(L), check_member(L), &stored, NULL));
  push_entry(L, &stored);
  return 1;
}

static int read_tensor(lua_State *L) {
  const npz_archive *archive = check_archive(L);
  int64_t member = check_member(L);
  stored_tensor stored;
  tensa_tensor *out = push_tensor(L);
  RUN(L, npz_read(archive, member, &stored, out));
  return 1;
}

static int member_size(lua_State *L) {
  int64_t size = 0;
  check_status(L, npz_member_size(check_archive(L), check_member(L), &size));
  lua_pushinteger(L, size);
  return 1;
}

// The first bytes, or the whole of a shorter member.
static int read_start(lua_State *L) {
  const npz_archive *archive = check_archive(L);
  int64_t member = check_member(L), length = check_offset(L, 3), size = 0;
  check_status(L, npz_member_size(archive, member, &size));
  if (length > size) length = size;
  luaL_Buffer text;
  char *bytes = luaL_buffinitsize(L, &text, (size_t)length);
  check_status(L, npz_read_start(archive, member, bytes, length));
  luaL_pushresultsize(&text, (size_t)length);
  return 1;
}

static int read_elements(lua_State *L) {
  const npz_archive *archive = check_archive(L);
  int64_t member = check_member(L), offset = check_offset(L, 4);
  stored_tensor stored = check_entry(L, 3);
  tensa_tensor *out = push_tensor(L);
  RUN(L, npz_read_elements(archive, member, offset, &stored, out));
  return 1;
}

static int close_archive(lua_State *L) {
  npz_archive *archive = check_archive(L);
  count_closed_file(L, archive->descriptor);
  npz_close(archive);
  return 0;
}

// The arguments of write_archive. Its callbacks run under libzip, so they must not raise.
enum { OUTPUT = 1, ENTRIES, COMPRESS, FETCH };

typedef struct {
  const char *name; // kept alive by a table on the stack
  stored_tensor stored;
} member_description;

typedef struct {
  lua_State *L;
  member_description *members;
} write_context;

static void describe_member(void *context, int64_t member, const char **name,
                            stored_tensor *stored) {
  const write_context *write = context;
  *name = write->members[member].name;
  *stored = write->members[member].stored;
}

static tensa_status fetch_member(void *context, int64_t member, tensa_tensor *out) {
  lua_State *L = ((write_context *)context)->L;
  lua_pushvalue(L, FETCH);
  lua_rawgeti(L, ENTRIES, member + 1);
  tensa_tensor *fetched = lua_pcall(L, 1, 1, 0) == LUA_OK ? to_handle(L, -1) : NULL;
  if (!fetched)
    return TENSA_REJECT("%s", lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "no tensor");
  tensa_share(fetched, out);
  tensa_release(fetched);
  lua_pop(L, 1);
  return TENSA_OK;
}

static int write_archive(lua_State *L) {
  atomic_file *file = check_output(L, OUTPUT);
  luaL_checktype(L, FETCH, LUA_TFUNCTION);
  int64_t count = check_list(L, ENTRIES, "the entries");
  write_context context = {L, lua_newuserdatauv(L, (size_t)count * sizeof(member_description), 0)};
  lua_newtable(L);
  for (int64_t member = 0; member < count; member++) {
    lua_rawgeti(L, ENTRIES, member + 1);
    context.members[member].stored = check_entry(L, lua_gettop(L));
    lua_getfield(L, -1, "member_name");
    context.members[member].name = check_text(L, -1, "the member's name");
    lua_rawseti(L, -3, member + 1);
    lua_pop(L, 1);
  }
  npz_contents contents = {count, lua_toboolean(L, COMPRESS), &context, describe_member,
                           fetch_member};
  check_status(L, npz_write(&contents, file));
  return 0;
}

static const binding archive_methods[] = {
    {"read_entry", read_entry, 0},
    {"read_tensor", read_tensor, 0},
    {"size", member_size, 0},
    {"read_start", read_start, 0},
    {"read_elements", read_elements, 0},
    {"close", close_archive, 0},
    {0},
};

static const binding functions[] = {{"open", open_archive, 0}, {"write", write_archive, 0}, {0}};

__attribute__((visibility("default"))) int luaopen_tensa_internal_npz(lua_State *L);

int luaopen_tensa_internal_npz(lua_State *L) {
  define_handle(L, ARCHIVE_TYPE, archive_methods);
  return open_private_module(L, functions);
}
