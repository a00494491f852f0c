/* What the recorder does to the program and to the output, whichever sampler it has. */
#include "scripts.h"

#include <signal.h>

static void
assert_whole_recording(void)
{
  g_autoptr(TlTrace) trace = load_recording();

  g_assert_cmpint(query_number(trace, "select count(*) from sample"), >, 0);
  test_assert_rows(trace, "select message from problem where kind != 'lost_events'", "");
}

static void
test_streams_and_status(void)
{
  if (skip_unless_sampling())
    return;
  run_script("echo in | $RECORD sh -c 'cat; echo \"$0\" >&2; echo third >&3; exit 7' --rate 3>&1",
             7, "in\nthird\n", "--rate\n");
  run_script("$RECORD -- \"$WORKLOAD\" crash", 128 + SIGKILL, "", "");
  assert_whole_recording();
}

static void
test_program_sees_no_recorder(void)
{
  if (skip_unless_sampling())
    return;
  run_script("trap '' USR1 HUP; ulimit -Sn 200; export ODD='a\nb='\n"
             "for look in 'grep ^Sig[BI] /proc/self/status' 'ls /proc/self/fd' env "
             "    'cat /proc/self/limits'; do\n"
             "  $look | grep -v ^_= > alone; $RECORD $look | grep -v ^_= > recorded\n"
             "  diff alone recorded || exit\n"
             "done",
             0, "", "");
}

static void
test_failure_to_start(void)
{
  if (skip_unless_sampling())
    return;
  test_write_file(OUTPUT_NAME, "older", -1);
  run_script("$RECORD no-such-program", 127, "", "*cannot run no-such-program: No such file*");
  run_script(": > plain; $RECORD ./plain", 126, "", "*cannot run ./plain: Permission denied\n");
  run_script("$RECORD --pid 2147483647", 1, "", "*there is no process 2147483647\n");
  run_script("tracelane-cli record -o missing/out touch ran", 1, "", "*missing/out: *");
  run_script("cat " OUTPUT_NAME "; ls -A", 0, "older" OUTPUT_NAME "\nplain\n", "");
}

static void
test_output_spares_program(void)
{
  run_script("echo 'echo ran' > script; chmod +x script; ln -s script " OUTPUT_NAME, 0, "", "");
  run_script("$RECORD ./script", 1, "", "*would replace the program*");
  run_script("$RECORD sh script", 1, "", "*would replace the program*");
  run_script("mkdir bin; ln script bin/tool; PATH=$PWD/bin:$PATH $RECORD tool", 1, "",
             "*would replace the program*");
  run_script("./script", 0, "ran\n", "");
}

static void
test_usage(void)
{
  run_script("$RECORD", 2, "", "*record needs -o OUT*");
  run_script("$RECORD --pid $$ true", 2, "", "*record needs -o OUT*");
  run_script("tracelane-cli record true", 2, "", "*record needs -o OUT*");
  run_script("tracelane-cli record -o - true", 2, "", "*-o needs a file*");
  run_script("$RECORD --rate 0 true", 2, "", "*--rate takes a number from 1*");
}

static void
test_permissions(void)
{
  if (skip_unless_sampling())
    return;
  run_script("umask 077; $RECORD true; stat -c %a " OUTPUT_NAME, 0, "600\n", "");
}

static void
test_signals(void)
{
  static const int signals[] = {SIGINT, SIGTERM, SIGHUP};

  if (skip_unless_sampling())
    return;
  for (gsize i = 0; i < G_N_ELEMENTS(signals); i++) {
    g_autoptr(GSubprocess) recorder = start_script("exec $RECORD \"$WORKLOAD\" serve");

    read_number(recorder);
    g_subprocess_send_signal(recorder, signals[i]);
    g_subprocess_wait(recorder, NULL, NULL);
    finish_script(recorder, 128 + signals[i], "", "");
    g_assert_true(g_subprocess_get_if_exited(recorder));
    assert_whole_recording();
  }
}

static void
test_program_survives_interrupt(void)
{
  if (skip_unless_sampling())
    return;

  g_autoptr(GSubprocess) recorder =
      start_script("exec $RECORD sh -c 'trap \"echo 2; \\\"$WORKLOAD\\\" least; exit 5\" INT; echo "
                   "1; read line'");
  read_number(recorder);
  g_subprocess_send_signal(recorder, SIGINT);
  read_number(recorder);
  finish_script(recorder, 5, "", "");

  g_autoptr(TlTrace) trace = load_recording();
  test_assert_rows(trace, "select count(*) > 0 from frame where name = 'least'", "1");
}

/* script(1) gives the shell a terminal. */
static void
test_interrupt_key_ends_loop(void)
{
  if (skip_unless_sampling())
    return;
  run_script("echo 'for round in 1 2; do\n"
             "  $RECORD sh -c \": > ready; exec sleep 20\"; : > went-on\n"
             "done' > loop\n"
             "{ until [ -e ready ]; do sleep 0.01; done; printf '\\003'\n"
             "  until [ -e ended ]; do sleep 0.01; done; } |\n"
             "  { SHELL=/bin/sh script -qc 'exec bash loop' /dev/null > /dev/null; : > ended; }\n"
             "ls",
             0, "ended\nloop\n" OUTPUT_NAME "\nready\n", "");
}

static void
test_killed_recorder(void)
{
  if (skip_unless_sampling())
    return;

  g_autoptr(GSubprocess) recorder = start_script("exec $RECORD \"$WORKLOAD\" serve");
  int program = read_number(recorder);

  wait_for_samples();
  g_subprocess_force_exit(recorder);
  g_subprocess_wait(recorder, NULL, NULL);

  g_output_stream_write(g_subprocess_get_stdin_pipe(recorder), "x", 1, NULL, NULL);
  g_assert_cmpint(read_number(recorder), ==, program);
  finish_script(recorder, 128 + SIGKILL, "", "");

  g_autoptr(TlTrace) trace = load_recording();
  g_assert_cmpint(query_number(trace, "select count(*) from sample"), >, 0);
  run_script("ls -A", 0, OUTPUT_NAME "\n", "");
}

static void
test_killed_before_any_sample(void)
{
  if (skip_unless_sampling())
    return;
  run_script("$RECORD --rate 1 sh -c 'until [ -e " OUTPUT_NAME " ]; do sleep 0.01; done; "
             "kill -KILL $PPID'; ls -A",
             0, OUTPUT_NAME "\n", "*");

  g_autoptr(TlTrace) trace = load_recording();
  test_assert_rows(trace, "select count(*) from problem", "0");
}

static void
test_full_disk(void)
{
  if (skip_unless_sampling())
    return;
  run_script("tracelane-cli record -o /dev/full sh -c '\"$WORKLOAD\" split; echo ran on'", 1,
             "ran on\n", "tracelane-cli: /dev/full: *No space left on device\n");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/recorder/streams-and-status", test_streams_and_status);
  g_test_add_func("/recorder/program-sees-no-recorder", test_program_sees_no_recorder);
  g_test_add_func("/recorder/failure-to-start", test_failure_to_start);
  g_test_add_func("/recorder/output-spares-program", test_output_spares_program);
  g_test_add_func("/recorder/usage", test_usage);
  g_test_add_func("/recorder/permissions", test_permissions);
  g_test_add_func("/recorder/signals", test_signals);
  g_test_add_func("/recorder/program-survives-interrupt", test_program_survives_interrupt);
  g_test_add_func("/recorder/interrupt-key-ends-loop", test_interrupt_key_ends_loop);
  g_test_add_func("/recorder/killed-recorder", test_killed_recorder);
  g_test_add_func("/recorder/killed-before-any-sample", test_killed_before_any_sample);
  g_test_add_func("/recorder/full-disk", test_full_disk);
  return g_test_run();
}
