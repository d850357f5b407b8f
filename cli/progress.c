/* The progress bar, on standard error, for a person who waits. */
#include "cli/tool.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { BAR_CELLS = 20 };

/* Most jobs are over before it shows. */
static const double first_seconds = 1;
static const double redraw_seconds = 0.1;

static atomic_bool is_drawn;
static double started;
static double next_draw;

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

/* A job in the background must not write over its shell's prompt. */
static bool is_in_background(void)
{
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

static void draw(void *context, uint64_t bytes, uint64_t total, uint64_t records)
{
    (void)context;
    double time = now();
    if (time < next_draw || time <= started)
        return;
    next_draw = time + redraw_seconds;
    if (is_in_background())
        return;
    double rate = (double)bytes / (time - started);
    char bar[64] = "";
    char count[32] = "";
    char line[160];
    if (bytes && bytes <= total) {
        double done = (double)bytes / (double)total;
        uint64_t left = (uint64_t)((double)(total - bytes) / rate) + 1;
        (void)snprintf(bar, sizeof bar, "[%-*.*s] %3d%%  %" PRIu64 ":%02" PRIu64 " left  ",
                       BAR_CELLS, (int)(done * BAR_CELLS),
                       "====================", (int)(done * 100), left / 60, left % 60);
    }
    if (records)
        (void)snprintf(count, sizeof count, "  %" PRIu64 " record%s", records, cli_plural(records));
    (void)snprintf(line, sizeof line, "%s%.1f MB/s  %.1f MB%s", bar, rate / 1e6,
                   (double)bytes / 1e6, count);
    is_drawn = true;
    /* A line that wrapped could not be drawn over. */
    (void)fprintf(stderr, "\r%.*s\033[K", (int)cli_terminal_width(STDERR_FILENO) - 1, line);
}

/* Inferring a schema is a run of its own, and the next one's rate starts afresh. */
static void end_run(void *context)
{
    (void)context;
    cli_clear_progress();
    started = now();
}

/* Records that go down a pipe often reach the same terminal, through jq or a pager. */
static bool records_may_show(const cli_session *session)
{
    struct stat out;
    bool only_reports = session->settings.count || session->tool->id & (CLI_WEIGH | CLI_CHECK);
    if (only_reports || !session->output || !ak_output_is_direct(session->output))
        return false;
    return ak_output_is_terminal(session->output) ||
           (fstat(STDOUT_FILENO, &out) == 0 && (S_ISFIFO(out.st_mode) || S_ISSOCK(out.st_mode)));
}

ak_meter cli_meter(const cli_session *session)
{
    if (session->settings.no_progress || !isatty(STDERR_FILENO) || cli_terminal_is_dumb() ||
        records_may_show(session))
        return (ak_meter){0};
    started = now();
    next_draw = started + first_seconds;
    return (ak_meter){.on_progress = draw, .on_end = end_run};
}
