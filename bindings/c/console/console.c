// The module tensa.internal.console: Ctrl-C as a Lua error, and what the REPL asks of its streams.
#include <lauxlib.h>
#include <lua.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

// A signal handler takes no arguments, and a process has one terminal.
static pthread_t repl_thread;
static lua_State *volatile running;      // NULL between entries
static volatile sig_atomic_t interrupts; // since the entry began

// The first Ctrl-C is an ordinary error, so that clean-up code runs. From the second on, every
// instruction raises, which no pcall can outlast.
static void raise_interrupt(lua_State *L, lua_Debug *event) {
  (void)event;
  if (interrupts < 2) lua_sethook(L, NULL, 0, 0);
  if (interrupts == 0) return;
  lua_pushliteral(L, "interrupted");
  lua_error(L);
}

static void interrupt(lua_State *L) { lua_sethook(L, raise_interrupt, LUA_MASKCOUNT, 1); }

// Lua allows lua_sethook in a signal handler, but only on the thread that is running the state.
static void on_signal(int number) {
  if (!pthread_equal(pthread_self(), repl_thread)) {
    pthread_kill(repl_thread, number);
  } else if (running) {
    interrupts++;
    interrupt(running);
  }
}

// Without SA_RESTART, so that Ctrl-C also ends a wait in io.read.
static int catch_interrupts(lua_State *L) {
  (void)L;
  repl_thread = pthread_self();
  sigaction(SIGINT, &(struct sigaction){.sa_handler = on_signal}, NULL);
  return 0;
}

// run(action, handler) is an xpcall that Ctrl-C may end. It returns nothing, or the handled error.
static int run(lua_State *L) {
  lua_settop(L, 2);
  lua_insert(L, 1);
  running = L;
  lua_pcall(L, 0, 0, 1);
  running = NULL;
  interrupts = 0;
  return lua_gettop(L) - 1;
}

// enter(coroutine, resume, ...) calls resume(...) with Ctrl-C aimed at the coroutine, since hooks
// belong to one coroutine each. The interrupt then goes on to the caller.
static int enter(lua_State *L) {
  luaL_checkany(L, 2);
  lua_State *caller = running, *coroutine = lua_tothread(L, 1);
  int before = interrupts;
  if (caller && coroutine) running = coroutine;
  int status = lua_pcall(L, lua_gettop(L) - 2, LUA_MULTRET, 0);
  running = caller;
  if (status != LUA_OK) return lua_error(L);
  if (interrupts != before) interrupt(L);
  return lua_gettop(L) - 1;
}

static int is_terminal(lua_State *L) {
  const luaL_Stream *stream = luaL_checkudata(L, 1, LUA_FILEHANDLE);
  lua_pushboolean(L, stream->closef && isatty(fileno(stream->f)));
  return 1;
}

// The width of standard output, if that is a terminal that knows it.
static int columns(lua_State *L) {
  struct winsize window;
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_col == 0) return 0;
  lua_pushinteger(L, window.ws_col);
  return 1;
}

// The next byte of an unbuffered standard input, left unread, if it has arrived.
static int peek(lua_State *L) {
  if (poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, 0) <= 0) return 0;
  int byte = getchar();
  if (byte == EOF) return 0;
  lua_pushfstring(L, "%c", ungetc(byte, stdin));
  return 1;
}

__attribute__((visibility("default"))) int luaopen_tensa_internal_console(lua_State *L);

int luaopen_tensa_internal_console(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"catch_interrupts", catch_interrupts},
      {"run", run},
      {"enter", enter},
      {"is_terminal", is_terminal},
      {"peek", peek},
      {"columns", columns},
      {0},
  };
  luaL_newlib(L, functions);
  return 1;
}
