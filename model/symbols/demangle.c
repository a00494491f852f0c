/* A name can refer to its own earlier parts, so a short one can stand for any amount of text, or of
 * work that gives no text. libiberty bounds neither, and only a jump can stop it. */
#include "symbols/demangle.h"

#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <time.h>
#include <unistd.h>

/* Without this, libiberty declares a basename() that conflicts with the C library's. */
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

#define MAX_NAME_SIZE 16384
/* All of the symbol may be read again for each piece of the name. */
#define MAX_RUST_SYMBOL_SIZE 4096
/* A real name takes microseconds. */
#define MAX_CPU_NANOSECONDS 100000000

typedef struct {
  sigjmp_buf give_up;
  /* It can be more than @text holds. */
  gsize size;
  char text[MAX_NAME_SIZE];
} Output;

static bool
is_printable_ascii(const char *text, gsize size)
{
  while (size && g_ascii_isprint(text[size - 1]))
    size--;
  return size == 0;
}

/* The only memory that libiberty allocates holds a Rust identifier outside ASCII, and a jump from
 * that piece would leak it. */
static void
take_piece(const char *piece, size_t size, void *data)
{
  Output *output = data;

  output->size += size;
  if (output->size <= sizeof output->text)
    memcpy(output->text + output->size - size, piece, size);
  else if (is_printable_ascii(piece, size))
    siglongjmp(output->give_up, 1);
}

static bool
holds_name(const Output *output)
{
  return output->size > 0 && output->size <= sizeof output->text;
}

/* Rust */

static bool
print_rust(const char *symbol, Output *output)
{
  output->size = 0;
  if (sigsetjmp(output->give_up, false))
    return false;
  return rust_demangle_callback(symbol, DMGL_NO_OPTS, take_piece, output) && holds_name(output);
}

/* "G" and a number bind that many lifetimes, which libiberty counts through even where it prints
 * nothing. So a copy goes first in which each "G" before a large number is a letter that is no tag.
 * It is still valid only if all of those were parts of identifiers or hashes. */
static bool
binds_few_lifetimes(const char *symbol, Output *output)
{
  g_autofree char *copy = g_strdup(symbol);

  for (char *at = copy; (at = strchr(at, 'G')); at++)
    if (g_ascii_isalnum(at[1]) && g_ascii_isalnum(at[2]))
      *at = 'J';
  return g_str_equal(copy, symbol) || print_rust(copy, output);
}

/* C++ */

static void
run_out_of_time(int number, siginfo_t *info, void *context)
{
  if (info->si_code == SI_TIMER)
    siglongjmp(((Output *)info->si_value.sival_ptr)->give_up, 1);
}

/* It counts the CPU time of this thread, and signals no other. */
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

/* Parameter packs and conversion operators can take exponential time with no output, and only
 * parsing the symbol would tell. This demangler keeps all its state on the stack and takes no lock,
 * so a signal may end it anywhere. */
static bool
print_cpp(const char *symbol, int options, Output *output)
{
  volatile bool is_whole = false;
  sigset_t alarm;
  sigset_t blocked;
  timer_t timer;

  if (!make_timer(output, &timer))
    return false;
  sigemptyset(&alarm);
  sigaddset(&alarm, SIGVTALRM);
  pthread_sigmask(SIG_UNBLOCK, &alarm, &blocked);

  output->size = 0;
  if (!sigsetjmp(output->give_up, true)) {
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = MAX_CPU_NANOSECONDS}, NULL);
    is_whole = cplus_demangle_v3_callback(symbol, options, take_piece, output);
  }
  /* Deleting may free memory, which the signal must not interrupt. */
  timer_settime(timer, 0, &(struct itimerspec){0}, NULL);
  timer_delete(timer);
  pthread_sigmask(SIG_SETMASK, &blocked, NULL);
  return is_whole && holds_name(output);
}

char *
tl_demangle(const char *symbol, TlDemangling style)
{
  int options =
      style == TL_DEMANGLE_PARAMETERS ? DMGL_PARAMS | DMGL_ANSI | DMGL_RET_DROP : DMGL_NO_OPTS;
  Output output;
  bool is_mangled = false;

  /* A name in Rust's legacy scheme is also one of C++, so Rust goes first. */
  if (g_str_has_prefix(symbol, "_Z"))
    is_mangled = print_rust(symbol, &output) || print_cpp(symbol, options, &output);
  else if (g_str_has_prefix(symbol, "_R") && strlen(symbol) <= MAX_RUST_SYMBOL_SIZE)
    is_mangled = binds_few_lifetimes(symbol, &output) && print_rust(symbol, &output);
  return is_mangled ? g_strndup(output.text, output.size) : NULL;
}
