/* Has the symbols of a Python that the sampler must refuse. Its argument is the version. */
#include <stdlib.h>
#include <unistd.h>

#ifdef IMPOSTOR_PYPY
char pypy_main_startup;
#else
char PyInterpreterState_Head;
char PyCode_Type[512];
char _PyRuntime[4096];
#endif

#ifdef IMPOSTOR_DEBUG
char _Py_NegativeRefcount;
#endif

#ifndef IMPOSTOR_OLD
volatile unsigned long Py_Version;
#endif

int
main(int argc, char **argv)
{
#ifndef IMPOSTOR_OLD
  Py_Version = strtoul(argv[1], NULL, 16);
#endif
  return usleep(400 * 1000);
}
