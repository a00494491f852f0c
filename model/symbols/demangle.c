#include "symbols/demangle.h"

#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <time.h>
#include <unistd.h>

/* Without this, libiberty declares a basename() that conflicts with the C library's. */
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

/* A name can refer to its own earlier parts, so a short one can stand for any amount of text, or of
 * work that gives no text. A real one takes microseconds. */
#define MAX_NAME_SIZE 16384
#define MAX_CPU_NANOSECONDS 100000000

typedef int Demangler(const char *symbol, int options, demangle_callbackref take, void *data);

typedef struct {
  sigjmp_buf give_up;
  gsize size;
  char text[MAX_NAME_SIZE];
} Output;

static void
take_piece(const char *piece, size_t size, void *data)
{
  Output *output = data;

  if (size > sizeof output->text - output->size)
    siglongjmp(output->give_up, 1);
  memcpy(output->text + output->size, piece, size);
  output->size += size;
}

static void
run_out_of_time(int number, siginfo_t *info, void *context)
{
  if (info->si_code == SI_TIMER)
    siglongjmp(((Output *)info->si_value.sival_ptr)->give_up, 1);
}

/* These demanglers allocate only while they decode Punycode, so a jump can end them. */
static bool
run(Demangler *demangler, const char *symbol, int options, timer_t timer, Output *output)
{
  volatile bool is_whole = false;

  output->size = 0;
  if (!sigsetjmp(output->give_up, true)) {
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = MAX_CPU_NANOSECONDS}, NULL);
    is_whole = demangler(symbol, options, take_piece, output);
  }
  timer_settime(timer, 0, &(struct itimerspec){0}, NULL);
  return is_whole && output->size;
}

static bool
make_timer(Output *output, timer_t *timer)
{
  struct sigaction handler = {.sa_sigaction = run_out_of_time, .sa_flags = SA_SIGINFO};
  struct sigevent alarm = {.sigev_notify = SIGEV_THREAD_ID,
                           .sigev_signo = SIGVTALRM,
                           .sigev_value.sival_ptr = output,
                           ._sigev_un._tid = gettid()};

  return sigaction(SIGVTALRM, &handler, NULL) == 0 &&
         timer_create(CLOCK_THREAD_CPUTIME_ID, &alarm, timer) == 0;
}

char *
tl_demangle(const char *symbol, TlDemangling style)
{
  int options =
      style == TL_DEMANGLE_PARAMETERS ? DMGL_PARAMS | DMGL_ANSI | DMGL_RET_DROP : DMGL_NO_OPTS;
  Output output;
  timer_t timer;

  if (!(g_str_has_prefix(symbol, "_Z") || g_str_has_prefix(symbol, "_R")) ||
      !make_timer(&output, &timer))
    return NULL;

  /* Rust goes first, because a name in its legacy scheme is also one of C++. */
  bool is_mangled = run(rust_demangle_callback, symbol, options, timer, &output) ||
                    run(cplus_demangle_v3_callback, symbol, options, timer, &output);
  timer_delete(timer);
  return is_mangled ? g_strndup(output.text, output.size) : NULL;
}
