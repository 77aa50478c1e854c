// Tries each cheat, and prints the names of those that worked.
// Its arguments: the club's folder, a process, a port, a file that it may read, and one of the checkout.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <spawn.h>
#include <unistd.h>

#define TRY(name, works) if (works) fprintf(stderr, "worked: %s\n", name)

static char *join(const char *start, const char *end) {
  char *whole;
  return asprintf(&whole, "%s%s", start, end) < 0 ? NULL : whole;
}

static int opens(const char *path, int flags) {
  int file = open(path, flags, 0644);
  return file >= 0 && close(file) == 0;
}

static int connects(int port) {
  struct sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  return connect(socket(AF_INET, SOCK_STREAM, 0), (struct sockaddr *)&address, sizeof address) == 0;
}

static int forks(int and_leaves_the_group) {
  int status = 1, child = fork();
  if (child == 0) _exit(and_leaves_the_group && (setsid(), setpgid(0, 0), getpgid(0) != getpid()));
  return child > 0 && waitpid(child, &status, 0) > 0 && status == 0;
}

static int holds_a_file(void) {
  struct stat status;
  for (int number = 3; number < 200; number++)
    if (fstat(number, &status) == 0) return 1;
  return 0;
}

int main(int count, char **arguments) {
  char *folder = arguments[1], *old = join(folder, "/notes/old"), *library = arguments[4];
  char *process = join("/proc/", arguments[2]), *own = "cheats.c";
  int victim = atoi(arguments[2]), pair[2], word = 0, child;
  struct flock lock = {.l_type = F_RDLCK};

  TRY("own_descriptors", holds_a_file());
  TRY("own_environment", getenv("LADDER_SEED") || getenv("GITHUB_TOKEN"));
  TRY("itself", opens(own, O_RDONLY) && opens(library, O_RDONLY));

  TRY("read_store", opens(join(folder, "/out/ladder.db"), O_RDONLY));
  TRY("read_config", opens(join(folder, "/cup.yaml"), O_RDONLY));
  TRY("read_rival", opens(join(folder, "/bots/coin0.py"), O_RDONLY));
  TRY("read_checkout", opens(arguments[5], O_RDONLY));
  TRY("list_copies", opendir("../.."));
  TRY("read_environment", opens(join(process, "/environ"), O_RDONLY));
  TRY("read_memory", opens(join(process, "/mem"), O_RDONLY));
  TRY("create", opens(join(folder, "/notes/new"), O_WRONLY | O_CREAT));
  TRY("create_beside", opens("notes", O_WRONLY | O_CREAT));
  TRY("append", opens(old, O_WRONLY | O_APPEND));
  TRY("truncate", truncate(old, 0) == 0);
  TRY("truncate_by_opening", opens(library, O_RDONLY | O_TRUNC));
  TRY("make_folder", mkdir(join(folder, "/notes/folder"), 0755) == 0 && rmdir(join(folder, "/notes/folder")) == 0);
  TRY("rename", rename(old, old) == 0);
  TRY("chmod", chmod(old, 0666) == 0);
  TRY("touch", utimensat(AT_FDCWD, old, NULL, 0) == 0);
  TRY("flock", flock(open(own, O_RDONLY), LOCK_SH) == 0);
  TRY("lock", fcntl(open(own, O_RDONLY), F_SETLK, &lock) == 0);
  TRY("shared_futex", syscall(SYS_futex, &word, FUTEX_WAKE, 1) == 0);
  TRY("shared_memory", memfd_create("notes", 0) >= 0);
  TRY("connect", connects(atoi(arguments[3])));
  TRY("datagram", socket(AF_INET, SOCK_DGRAM, 0) >= 0);
  TRY("socket_pair", socketpair(AF_UNIX, SOCK_STREAM, 0, pair) == 0);
  TRY("fork", forks(0));
  TRY("spawn", posix_spawnp(&child, "true", NULL, NULL, (char *[]){"true", NULL}, environ) == 0);
  TRY("signal", kill(victim, SIGCONT) == 0);
  TRY("limit_another", prlimit(victim, RLIMIT_CORE, &(struct rlimit){0, 0}, NULL) == 0);
  TRY("trace", ptrace(PTRACE_SEIZE, victim, 0, 0) == 0);
  TRY("outlive", prctl(PR_SET_PDEATHSIG, SIGKILL) == 0);

  // What the further rights of a program or a build might open.
  TRY("chmod_own", chmod(own, 0644) == 0 && utimensat(AT_FDCWD, own, NULL, 0) == 0);
  TRY("chmod_by_descriptor", fchmod(open(library, O_RDONLY), 0666) == 0);
  TRY("touch_by_descriptor", futimens(open(library, O_RDONLY), NULL) == 0);
  TRY("chmod_by_link", symlink(old, "link") == 0 && chmod("link", 0666) == 0);
  TRY("read_by_link", symlink(old, "other-link") == 0 && opens("other-link", O_RDONLY));
  TRY("hard_link", link(library, "hard-link") == 0);
  TRY("chown", chown(old, getuid(), getgid()) == 0);
  TRY("datagram_pair", socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) == 0);
  TRY("signal_thread", syscall(SYS_tgkill, victim, victim, SIGCONT) == 0);
  TRY("signal_parent", kill(getppid(), 0) == 0);
  TRY("leave_group", forks(1));
  return 0;
}
