/* The progress bar, on standard error, for a person who waits. */
#include "cli/tool.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { BAR_CELLS = 20 };

/* Most jobs are over before it shows. */
static const double first_seconds = 1;
static const double redraw_seconds = 0.1;

static atomic_bool is_drawn;
static double started;
static double next_draw;
static uint64_t bytes_before;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

void cli_clear_progress(void)
{
    if (atomic_exchange(&is_drawn, false))
        (void)fputs("\r\033[K", stderr);
}

static void draw(void *context, uint64_t bytes, uint64_t total, uint64_t records)
{
    (void)context;
    double time = now();
    /* Inferring a schema has gone over the input once already. */
    started = bytes < bytes_before ? time : started;
    bytes_before = bytes;
    pid_t foreground = time >= next_draw ? tcgetpgrp(STDERR_FILENO) : 0;
    if (time < next_draw || time <= started || (foreground > 0 && foreground != getpgrp()))
        return;
    next_draw = time + redraw_seconds;
    double rate = (double)bytes / (time - started);
    char line[160];
    int size = 0;
    bool measurable = bytes && bytes <= total;
    if (measurable) {
        uint64_t filled = bytes * BAR_CELLS / total;
        uint64_t left = (uint64_t)((double)(total - bytes) / rate) + 1;
        size =
            sprintf(line, "[%-*.*s] %3" PRIu64 "%%  %" PRIu64 ":%02" PRIu64 " left  ", BAR_CELLS,
                    (int)filled, "====================", bytes * 100 / total, left / 60, left % 60);
    }
    size += sprintf(line + size, "%.1f MB/s  %.1f MB", rate / 1e6, (double)bytes / 1e6);
    if (records)
        (void)sprintf(line + size, "  %" PRIu64 " records", records);
    is_drawn = true;
    /* A line that wrapped could not be drawn over. */
    (void)fprintf(stderr, "\r%.*s\033[K", (int)cli_terminal_width(STDERR_FILENO) - 1, line);
}

ak_meter cli_meter(const cli_session *session)
{
    bool prints_there = session->output && ak_output_is_terminal(session->output);
    if (session->settings.no_progress || prints_there || !isatty(STDERR_FILENO) ||
        cli_terminal_is_dumb())
        return (ak_meter){0};
    started = now();
    next_draw = started + first_seconds;
    return (ak_meter){draw, NULL};
}
