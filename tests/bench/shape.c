/* Prints a trace of a shape that is hard on a viewer. It is in C so that a hundred million slices
 * take seconds. Times are whole microseconds. */
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>

#define USUAL_THREADS 32
#define MANY_THREADS 10000
#define USUAL_DEPTH 8
#define GREAT_DEPTH 5000
#define USUAL_NAMES 4000
#define CPUS 16
#define TASKS_ON_A_CPU 125
/* It is prime, so its multiples visit each remainder of any smaller count once. */
#define SCATTER 2654435761U

static void
put_number(const char *before, guint64 number)
{
  char digits[20];
  char *first = digits + sizeof digits;

  do {
    *--first = (char)('0' + number % 10);
    number /= 10;
  } while (number);
  fputs_unlocked(before, stdout);
  fwrite_unlocked(first, 1, digits + sizeof digits - first, stdout);
}

typedef struct {
  guint64 pid;
  guint64 tid;
  guint64 name;
  guint64 ts;
  guint64 dur;
} Slice;

/* @last is the start of one more member, whose value is @value. */
static void
put_event(char phase, Slice slice, const char *last, guint64 value)
{
  fputs_unlocked(",\n{\"ph\":\"", stdout);
  putchar_unlocked(phase);
  put_number("\",\"pid\":", slice.pid + 1);
  put_number(",\"tid\":", slice.tid + 1);
  put_number(",\"name\":\"step ", slice.name);
  put_number("\",\"ts\":", slice.ts);
  put_number(last, value);
  putchar_unlocked('}');
}

static void
put_slice(Slice slice)
{
  put_event('X', slice, ",\"dur\":", slice.dur);
}

/* Threads take turns to call @depth deep and return. Slices are numbered as they end. */
static Slice
call(guint64 number, guint64 n_threads, guint64 depth)
{
  guint64 turn = number / depth;
  guint64 height = number % depth;
  guint64 middle = (2 * turn + 1) * depth * 4;

  return (Slice){.tid = turn % n_threads,
                 .name = (turn * SCATTER % (USUAL_NAMES / USUAL_DEPTH) * USUAL_DEPTH + height) %
                         USUAL_NAMES,
                 .ts = middle - height * 4 - 1,
                 .dur = height * 8 + 2 + number * SCATTER % 3};
}

static void
usual(guint64 number, guint64 count)
{
  put_slice(call(number, USUAL_THREADS, USUAL_DEPTH));
}

static void
one_thread(guint64 number, guint64 count)
{
  put_slice(call(number, 1, USUAL_DEPTH));
}

static void
begins_and_ends(guint64 number, guint64 count)
{
  guint64 first = number - number % USUAL_DEPTH;
  guint64 end = MIN(first + USUAL_DEPTH, count);
  Slice slice = call(number, 1, USUAL_DEPTH);

  for (guint64 outer = end; number == first && outer > first; outer--)
    put_event('B', call(outer - 1, 1, USUAL_DEPTH), ",\"id\":", 0);
  slice.ts += slice.dur;
  put_event('E', slice, ",\"id\":", 0);
}

static void
threads(guint64 number, guint64 count)
{
  put_slice(call(number, MANY_THREADS, USUAL_DEPTH));
}

static void
processes(guint64 number, guint64 count)
{
  Slice slice = call(number, MANY_THREADS, USUAL_DEPTH);

  slice.pid = slice.tid;
  put_slice(slice);
}

static void
deep(guint64 number, guint64 count)
{
  put_slice(call(number, 1, GREAT_DEPTH));
}

static void
names(guint64 number, guint64 count)
{
  Slice slice = call(number, USUAL_THREADS, USUAL_DEPTH);

  slice.name = number;
  put_slice(slice);
}

static void
overlapping(guint64 number, guint64 count)
{
  put_slice((Slice){.ts = number, .dur = count});
}

static void
async(guint64 number, guint64 count)
{
  put_event('b', (Slice){.ts = number}, ",\"cat\":\"request\",\"id\":", number);
  put_event('e', (Slice){.ts = number + count}, ",\"cat\":\"request\",\"id\":", number);
}

/* Each slice starts a flow, and ends that of the slice before. */
static void
flows(guint64 number, guint64 count)
{
  Slice slice = call(number, USUAL_THREADS, 1);

  put_slice(slice);
  slice.name = 0;
  if (number > 0)
    put_event('f', slice, ",\"cat\":\"message\",\"bp\":\"e\",\"id\":", number);
  put_event('s', slice, ",\"cat\":\"message\",\"id\":", number + 1);
}

static void
reversed(guint64 number, guint64 count)
{
  usual(count - 1 - number, count);
}

static void
shuffled(guint64 number, guint64 count)
{
  usual(number * SCATTER % count, count);
}

static void
spanned(guint64 number, guint64 count)
{
  if (number + 1 < count)
    one_thread(number, count);
  else
    put_slice((Slice){.dur = (count + USUAL_DEPTH) * 8});
}

static void
switches(guint64 number, guint64 count)
{
  guint64 cpu = number % CPUS;
  guint64 leaving = 1000 + cpu + number / CPUS % TASKS_ON_A_CPU * CPUS;
  guint64 arriving = 1000 + cpu + (number / CPUS + 1) % TASKS_ON_A_CPU * CPUS;

  put_number("task-", leaving);
  put_number(cpu < 10 ? " [00" : " [0", cpu);
  put_number("] d..2. ", 1 + number / 900000);
  put_number(".", 100000 + number % 900000);
  put_number(": sched_switch: prev_comm=task prev_pid=", leaving);
  put_number(" prev_prio=120 prev_state=S ==> next_comm=task next_pid=", arriving);
  fputs_unlocked(" next_prio=120\n", stdout);
}

#define JSON                                                                                       \
  "[{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"server\"}}", "]"

static const struct {
  const char *name;
  void (*put)(guint64 number, guint64 count);
  const char *start;
  const char *end;
} shapes[] = {
    {"usual", usual, JSON},
    {"one-thread", one_thread, JSON},
    {"begins-and-ends", begins_and_ends, JSON},
    {"threads", threads, JSON},
    {"processes", processes, JSON},
    {"deep", deep, JSON},
    {"names", names, JSON},
    {"overlapping", overlapping, JSON},
    {"async", async, JSON},
    {"flows", flows, JSON},
    {"reversed", reversed, JSON},
    {"shuffled", shuffled, JSON},
    {"spanned", spanned, JSON},
    {"switches", switches, "# tracer: nop\n", "#"},
};

int
main(int argc, char **argv)
{
  static char buffer[1 << 16];

  setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
  for (gsize i = 0; argc == 3 && i < G_N_ELEMENTS(shapes); i++) {
    guint64 count = g_ascii_strtoull(argv[2], NULL, 10);

    if (!g_str_equal(argv[1], shapes[i].name))
      continue;
    fputs(shapes[i].start, stdout);
    for (guint64 number = 0; number < count; number++)
      shapes[i].put(number, count);
    puts(shapes[i].end);
    return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
  }
  g_printerr("Usage: bench-shape SHAPE COUNT\n");
  return 2;
}
