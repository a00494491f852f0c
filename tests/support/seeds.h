/* Keeps what the tests load, as seeds for tests/fuzz. */
#pragma once

/* A folder is one seed: each file is this mark, its path, a newline and its bytes. */
#define TEST_FILE_MARK "\n--file--"

/* Copies a small file or folder into the folder that TRACELANE_SEEDS names, if that is set. */
void test_keep_seed(const char *path);
