// The module tensa.internal.process: child processes, and whole messages to and from them.
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "support/file_handles.h"

#define PEER_TYPE "tensa.peer"

// Where a child finds its end. It is not stdout, so a child may print what it likes.
enum { CHILD_SOCKET = 3 };

typedef struct {
  int socket;  // -1 once closed
  pid_t child; // 0 if the peer is the parent, or has been waited for
} peer;

static peer *push_peer(lua_State *L) {
  peer *other = lua_newuserdatauv(L, sizeof *other, 0);
  *other = (peer){.socket = -1};
  luaL_setmetatable(L, PEER_TYPE);
  return other;
}

static peer *check_peer(lua_State *L, int index) { return luaL_checkudata(L, index, PEER_TYPE); }

// Returns 0 or an errno.
static int start_child(peer *other, char *const arguments[]) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return errno;
  other->socket = ends[0];
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  pid_t child = 0;
  int cause = posix_spawn_file_actions_adddup2(&actions, ends[1], CHILD_SOCKET);
  if (!cause) cause = posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0);
  if (!cause) cause = posix_spawnp(&child, arguments[0], &actions, NULL, arguments, environ);
  if (!cause) other->child = child;
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  return cause;
}

// Runs `interpreter -e code`. A mere fork could not use OpenCL once its parent has.
static int spawn_lua(lua_State *L) {
  char *arguments[] = {(char *)luaL_checkstring(L, 1), "-e", (char *)luaL_checkstring(L, 2), NULL};
  int cause = start_child(push_peer(L), arguments);
  if (cause) check_status(L, TENSA_REJECT("cannot start %s: %s", arguments[0], strerror(cause)));
  return 1;
}

// For a child, which from now on dies with its parent.
static int parent(lua_State *L) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  fcntl(CHILD_SOCKET, F_SETFD, FD_CLOEXEC);
  push_peer(L)->socket = CHILD_SOCKET;
  return 1;
}

enum { SEND, RECEIVE };

// False if the peer has gone.
static bool transfer(const peer *other, int direction, void *bytes, size_t length) {
  for (size_t done = 0; done < length;) {
    char *rest = (char *)bytes + done;
    ssize_t count = direction == SEND ? send(other->socket, rest, length - done, MSG_NOSIGNAL)
                                      : recv(other->socket, rest, length - done, 0);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    done += (size_t)count;
  }
  return true;
}

// If the peer has gone, the next `receive` says so.
static int send_message(lua_State *L) {
  const peer *other = check_peer(L, 1);
  size_t length = 0;
  const char *bytes = luaL_checklstring(L, 2, &length);
  if (transfer(other, SEND, &length, sizeof length)) transfer(other, SEND, (char *)bytes, length);
  return 0;
}

// Nothing if the peer has gone.
static int receive_message(lua_State *L) {
  const peer *other = check_peer(L, 1);
  size_t length = 0;
  if (!transfer(other, RECEIVE, &length, sizeof length)) return 0;
  luaL_Buffer message;
  if (!transfer(other, RECEIVE, luaL_buffinitsize(L, &message, length), length)) return 0;
  luaL_pushresultsize(&message, length);
  return 1;
}

// The position in a list of a peer that has a message, or has gone.
static int wait_for_any(lua_State *L) {
  size_t count = (size_t)check_list(L, 1, "the peers");
  if (count == 0) raise_error(L, "there is no peer to wait for");
  struct pollfd *polls = lua_newuserdatauv(L, count * sizeof *polls, 0);
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(L, 1, (lua_Integer)i + 1);
    polls[i] = (struct pollfd){.fd = check_peer(L, -1)->socket, .events = POLLIN};
    lua_pop(L, 1);
  }
  while (poll(polls, count, -1) < 0)
    if (errno != EINTR) raise_error(L, "%s", strerror(errno));
  size_t ready = 0;
  while (!polls[ready].revents) ready++;
  lua_pushinteger(L, (lua_Integer)ready + 1);
  return 1;
}

static int kill_child(lua_State *L) {
  const peer *other = check_peer(L, 1);
  if (other->child) kill(other->child, SIGKILL);
  return 0;
}

// Waits for a child, and returns how it ended.
static int close_peer(lua_State *L) {
  peer *other = check_peer(L, 1);
  if (other->socket >= 0) close(other->socket);
  other->socket = -1;
  if (!other->child) return 0;
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(other->child, &status, 0));
  other->child = 0;
  if (WIFSIGNALED(status))
    lua_pushfstring(L, "signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)));
  else
    lua_pushfstring(L, "exit status %d", WEXITSTATUS(status));
  return 1;
}

// Lua's interpreter turns Ctrl-C into an error, which a pcall would take for a bad input.
static int die_on_interrupt(lua_State *L) {
  (void)L;
  signal(SIGINT, SIG_DFL);
  return 0;
}

// Buffers of ever-changing sizes leave holes in glibc's heap, which stay resident until this.
static int release_free_memory(lua_State *L) {
  (void)L;
#ifdef __GLIBC__
  malloc_trim(0);
#endif
  return 0;
}

static int seconds(lua_State *L) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  lua_pushnumber(L, (double)now.tv_sec + (double)now.tv_nsec / 1e9);
  return 1;
}

static const binding peer_methods[] = {
    {"send", send_message, 0},
    {"receive", receive_message, 0},
    {"kill", kill_child, 0},
    {"close", close_peer, 0},
    {0},
};

static const binding functions[] = {
    {"spawn_lua", spawn_lua, 0},
    {"parent", parent, 0},
    {"wait_for_any", wait_for_any, 0},
    {"die_on_interrupt", die_on_interrupt, 0},
    {"release_free_memory", release_free_memory, 0},
    {"seconds", seconds, 0},
    {0},
};

__attribute__((visibility("default"))) int luaopen_tensa_internal_process(lua_State *L);

int luaopen_tensa_internal_process(lua_State *L) {
  define_handle(L, PEER_TYPE, peer_methods);
  return open_private_module(L, functions);
}
