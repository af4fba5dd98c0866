/* usage: time-replay FILE
 * What the SDK takes to open a race's file, find its incidents, and move about in it. */
#include <chicane/replay.h>
#include <stdio.h>
#include <sys/stat.h>

#include "tests/bench/bench.h"

static double began_ns;

static void say_time(const char *what)
{
    printf("  SDK: %-57s %8.1f ms CPU\n", what, (bench_cpu_ns() - began_ns) / 1e6);
    began_ns = bench_cpu_ns();
}

int main(int argc, char **argv)
{
    struct stat facts;
    FILE *in = argc == 2 && stat(argv[1], &facts) == 0 ? fopen(argv[1], "rb") : NULL;
    require(in, "usage: time-replay FILE");
    size_t file_bytes = (size_t)facts.st_size;
    uint8_t *file = malloc(file_bytes);
    void *memory = malloc(chicane_replay_bytes());
    require(file && memory && fread(file, file_bytes, 1, in) == 1, "cannot read the file");
    fclose(in);

    chicane_replay *replay;
    char why[CHICANE_TEXT_BYTES];
    began_ns = bench_cpu_ns();
    require(chicane_replay_init(memory, chicane_replay_bytes(), file, file_bytes, &replay, why,
                                sizeof why) == CHICANE_OK,
            why);
    say_time("open the replay");
    uint32_t length_ms = chicane_replay_length_ms(replay);
    chicane_replay_seek(replay, length_ms - 1000);
    say_time("seek to its end");
    chicane_replay_seek(replay, length_ms - 1017);
    say_time("step back a frame");
    chicane_replay_seek(replay, length_ms / 2);
    say_time("seek back to its middle");
    chicane_replay_find_incidents(replay, length_ms + 1000);
    say_time("find all its incidents");
    free(memory);
    free(file);
    return EXIT_SUCCESS;
}
