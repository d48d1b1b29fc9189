// The module tensa.internal.line_editor: libedit, with completion, pastes and a history file.
#include <errno.h>
#include <histedit.h>
#include <lauxlib.h>
#include <locale.h>
#include <lua.h>
#include <stdbool.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#define EDITOR_TYPE "tensa.line_editor"

enum { HISTORY_SIZE = 1000, COMPLETER_ARGUMENT = 3 };

typedef struct {
  EditLine *line;
  History *history;
  FILE *screen;
  locale_t utf8; // in force only around libedit, which drops what its locale cannot decode
  lua_State *L;  // this and the rest hold during a read
  const char *prompt;
  bool is_cancelled;
} editor;

static editor *editor_of(EditLine *line) {
  void *self = NULL;
  el_get(line, EL_CLIENTDATA, &self);
  return self;
}

static const char *get_prompt(EditLine *line) { return editor_of(line)->prompt; }

static unsigned char cancel(EditLine *line, wint_t key) {
  (void)key;
  editor_of(line)->is_cancelled = true;
  return CC_EOF;
}

// Calls completer(text before the cursor, columns) for the text to insert and the text to list.
static int call_completer(lua_State *L) {
  const editor *self = lua_touserdata(L, 2);
  const LineInfo *text = el_line(self->line);
  struct winsize size = {0};
  ioctl(fileno(self->screen), TIOCGWINSZ, &size);
  lua_pushvalue(L, 1);
  lua_pushlstring(L, text->buffer, (size_t)(text->cursor - text->buffer));
  lua_pushinteger(L, size.ws_col);
  lua_call(L, 2, 2);
  return 2;
}

static unsigned char complete(EditLine *line, wint_t key) {
  (void)key;
  editor *self = editor_of(line);
  lua_State *L = self->L;
  unsigned char outcome = CC_REFRESH_BEEP;
  lua_pushcfunction(L, call_completer);
  lua_pushvalue(L, COMPLETER_ARGUMENT);
  lua_pushlightuserdata(L, self);
  if (lua_pcall(L, 2, 2, 0) == LUA_OK) {
    if (el_insertstr(line, luaL_optstring(L, -2, "")) == 0) outcome = CC_REFRESH;
    if (lua_isstring(L, -1)) {
      fprintf(self->screen, "\n%s\n", lua_tostring(L, -1));
      outcome = CC_REDISPLAY;
    }
  }
  lua_settop(L, COMPLETER_ARGUMENT);
  return outcome;
}

// A terminal brackets what is pasted, so its tabs and line breaks can be taken as text.
static unsigned char paste(EditLine *line, wint_t key) {
  (void)key;
  static const wchar_t end[] = L"\033[201~";
  wchar_t character = 0, open_break = 0;
  for (size_t matched = 0; end[matched] && el_wgetc(line, &character) == 1;) {
    matched = character == end[matched] ? matched + 1 : character == end[0];
    bool is_break = character == L'\r' || character == L'\n';
    bool ends_pair = is_break && open_break && character != open_break;
    open_break = is_break && !ends_pair ? character : 0;
    if (!matched && !ends_pair) el_winsertstr(line, (wchar_t[]){is_break ? L'\n' : character, 0});
  }
  return CC_REFRESH;
}

static void bind_keys(EditLine *line) {
  static const char *const keys[][2] = {
      {"^C", "tensa-cancel"},        {"^I", "tensa-complete"},
      {"\033[200~", "tensa-paste"},  {"^R", "em-inc-search-prev"},
      {"^W", "ed-delete-prev-word"}, {"\033[3~", "ed-delete-next-char"},
      {"\033[1;5C", "em-next-word"}, {"\033[1;5D", "ed-prev-word"},
  };
  el_wset(line, EL_ADDFN, L"tensa-cancel", L"Drop the entry", cancel);
  el_wset(line, EL_ADDFN, L"tensa-complete", L"Complete a name", complete);
  el_wset(line, EL_ADDFN, L"tensa-paste", L"Insert a bracketed paste", paste);
  for (size_t key = 0; key < sizeof keys / sizeof *keys; key++)
    el_set(line, EL_BIND, keys[key][0], keys[key][1], NULL);
  // While editing, Ctrl-C is a key: a signal that came just before libedit's read would be lost.
  // "intr=" unsets it, and "-intr" stops libedit from copying the shell's setting back.
  el_set(line, EL_SETTY, "-d", "intr=", "-intr", NULL);
}

static History *new_history(void) {
  HistEvent event;
  History *lines = history_init();
  if (!lines) return NULL;
  history(lines, &event, H_SETSIZE, HISTORY_SIZE);
  history(lines, &event, H_SETUNIQUE, 1);
  return lines;
}

static bool start(editor *self) {
  self->history = new_history();
  self->line = el_init("tensa", stdin, self->screen, stderr);
  if (!self->history || !self->line) return false;
  el_set(self->line, EL_CLIENTDATA, self);
  el_set(self->line, EL_PROMPT, get_prompt);
  el_set(self->line, EL_EDITOR, "emacs");
  el_set(self->line, EL_SIGNAL, 1);
  el_set(self->line, EL_HIST, history, self->history);
  el_source(self->line, NULL);
  bind_keys(self->line);
  return true;
}

static int open_editor(lua_State *L) {
  editor *self = lua_newuserdatauv(L, sizeof *self, 0);
  *self = (editor){.screen = isatty(STDOUT_FILENO) ? stdout : stderr};
  luaL_setmetatable(L, EDITOR_TYPE);
  self->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
  if (!self->utf8) return luaL_error(L, "the line editor needs the locale C.UTF-8");
  locale_t outer = uselocale(self->utf8);
  bool has_started = start(self);
  uselocale(outer);
  return has_started ? 1 : luaL_error(L, "cannot start the line editor");
}

static int close_editor(lua_State *L) {
  editor *self = luaL_checkudata(L, 1, EDITOR_TYPE);
  if (self->line) el_end(self->line);
  if (self->history) history_end(self->history);
  if (self->utf8) freelocale(self->utf8);
  *self = (editor){0};
  return 0;
}

static editor *check_open(lua_State *L) {
  editor *self = luaL_checkudata(L, 1, EDITOR_TYPE);
  if (!self->line || !self->history) luaL_error(L, "the line editor is closed");
  return self;
}

// editor:read(prompt, completer, brackets_pastes) gives text, false for Ctrl-C, or nil at the end.
static int read_text(lua_State *L) {
  bool brackets_pastes = lua_toboolean(L, 4);
  const char *prompt = luaL_checkstring(L, 2);
  editor *self = check_open(L);
  self->prompt = prompt;
  self->L = L;
  self->is_cancelled = false;
  locale_t outer = uselocale(self->utf8);
  if (brackets_pastes) fputs("\033[?2004h", self->screen);
  el_set(self->line, EL_PREP_TERM, 1); // before the prompt invites any keys
  int count = 0;
  const char *text = el_gets(self->line, &count);
  bool is_cancelled = self->is_cancelled || (count < 0 && errno == EINTR);
  if (brackets_pastes) fputs("\033[?2004l", self->screen);
  if (is_cancelled || !text) fputs(is_cancelled ? "^C\n" : "\n", self->screen);
  fflush(self->screen);
  uselocale(outer);
  if (is_cancelled) {
    lua_pushboolean(L, false);
  } else {
    lua_pushstring(L, text);
  }
  return 1;
}

static int load_history(lua_State *L) {
  const char *path = luaL_checkstring(L, 2);
  HistEvent event;
  history(check_open(L)->history, &event, H_LOAD, path);
  return 0;
}

// editor:remember(text [, path]) reads the file anew, since other REPLs may be adding to it.
static int remember(lua_State *L) {
  const char *text = luaL_checkstring(L, 2), *path = luaL_optstring(L, 3, NULL);
  HistEvent event;
  history(check_open(L)->history, &event, H_ENTER, text);
  if (!path) return luaL_fileresult(L, true, NULL);
  History *saved = new_history();
  if (!saved) return luaL_fileresult(L, false, path);
  history(saved, &event, H_LOAD, path);
  history(saved, &event, H_ENTER, text);
  bool is_saved = history(saved, &event, H_SAVE, path) >= 0;
  history_end(saved);
  return luaL_fileresult(L, is_saved, path);
}

// For the history's folders, which are the user's alone. A failure shows when the file is saved.
static int make_folder(lua_State *L) {
  mkdir(luaL_checkstring(L, 1), S_IRWXU);
  return 0;
}

__attribute__((visibility("default"))) int luaopen_tensa_internal_line_editor(lua_State *L);

int luaopen_tensa_internal_line_editor(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"read", read_text}, {"load_history", load_history}, {"remember", remember}, {0}};
  static const luaL_Reg functions[] = {{"open", open_editor}, {"make_folder", make_folder}, {0}};
  luaL_newmetatable(L, EDITOR_TYPE);
  luaL_newlib(L, methods);
  lua_setfield(L, -2, "__index");
  lua_pushcfunction(L, close_editor);
  lua_setfield(L, -2, "__gc");
  lua_pushliteral(L, EDITOR_TYPE);
  lua_setfield(L, -2, "__metatable");
  luaL_newlib(L, functions);
  return 1;
}
