/* Programs to record. They count their own CPU time, so a busy machine changes no share of it. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define OWN_FRAME __attribute__((noinline))
#define ROUNDS 10

static volatile unsigned long sink;

static long long
cpu_microseconds(void)
{
  struct timespec now;

  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1000000LL + now.tv_nsec / 1000;
}

static inline __attribute__((always_inline)) void
spin(int milliseconds)
{
  for (long long end = cpu_microseconds() + milliseconds * 1000LL; cpu_microseconds() < end;)
    for (int i = 0; i < 20000; i++)
      sink += i;
}

OWN_FRAME static void
most(void)
{
  spin(60);
}

OWN_FRAME static void
some(void)
{
  spin(30);
}

OWN_FRAME static void
least(void)
{
  spin(10);
}

OWN_FRAME static void
split(void)
{
  for (int i = 0; i < ROUNDS; i++) {
    most();
    some();
    least();
  }
}

/* The C library's frames lie between this and its caller. */
OWN_FRAME static int
compare(const void *a, const void *b)
{
  spin(50);
  return 0;
}

OWN_FRAME static void
handle_signal(int number)
{
  qsort((int[]){1, 2}, 2, sizeof(int), compare);
}

OWN_FRAME static void
callbacks(void)
{
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handle_signal}, NULL);
  raise(SIGUSR1);
}

OWN_FRAME static void
descend(int depth)
{
  volatile char room[1000] = {0};

  if (depth > 0)
    descend(depth - 1);
  else
    spin(50);
  sink += room[depth];
}

/* An array of variable size makes a compiler keep the frame pointer. */
OWN_FRAME static void
descend_with_pointer(int depth)
{
  volatile char *room = __builtin_alloca(1000 + depth);

  room[0] = 0;
  if (depth > 0)
    descend_with_pointer(depth - 1);
  else
    spin(50);
  sink += room[0];
}

static void
deep(void)
{
  descend(60);
  descend_with_pointer(60);
}

static int baton[2];

OWN_FRAME static void *
produce(void *unused)
{
  pthread_setname_np(pthread_self(), "producer");
  most();
  sink += write(baton[1], "", 1);
  return NULL;
}

/* The main thread waits for another, then for a child that executes this program again. */
static void
family(void)
{
  pthread_t producer;

  sink += pipe(baton);
  pthread_create(&producer, NULL, produce, NULL);
  sink += read(baton[0], &(char){0}, 1);
  pthread_join(producer, NULL);

  if (fork() == 0) {
    some();
    execl("/proc/self/exe", "workload", "least", NULL);
  }
  wait(NULL);
}

static void *
execute_again(void *unused)
{
  execl("/proc/self/exe", "workload", "least", NULL);
  return NULL;
}

static void
exec_in_thread(void)
{
  pthread_t thread;

  pthread_create(&thread, NULL, execute_again, NULL);
  pause();
}

static void *
sleep_on(void *unused)
{
  pause();
  return NULL;
}

static void *
spin_on(void *unused)
{
  for (;;)
    least();
  return NULL;
}

/* Says its pid once it has a busy and a sleeping thread. For each byte of input it has a family,
 * and says so again. */
static void
serve(void)
{
  pthread_t thread;

  pthread_create(&thread, NULL, sleep_on, NULL);
  pthread_setname_np(thread, "sleeper");
  pthread_create(&thread, NULL, spin_on, NULL);
  pthread_setname_np(thread, "spinner");
  least();
  while (printf("%d\n", getpid()) > 0 && fflush(stdout) == 0 && getchar() != EOF)
    family();
}

static void
crash(void)
{
  most();
  raise(SIGKILL);
}

int
main(int argc, char **argv)
{
  static const struct {
    const char *name;
    void (*run)(void);
  } programs[] = {
      {"split", split},   {"least", least}, {"callbacks", callbacks},           {"deep", deep},
      {"family", family}, {"serve", serve}, {"exec-in-thread", exec_in_thread}, {"crash", crash},
  };

  for (size_t i = 0; i < sizeof programs / sizeof *programs; i++)
    if (argc > 1 && strcmp(argv[1], programs[i].name) == 0)
      programs[i].run();
  return EXIT_SUCCESS;
}
