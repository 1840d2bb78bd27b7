#include "process.h"

#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define PROCESSES_MAX 64
#define ARGUMENTS_MAX 48
#define PATH_SIZE 512
#define TEXT_SIZE (1 << 20)
#define NAP_MS 5
#define NAPS (20000 / NAP_MS)

/* So that none is left behind if the test itself is killed. */
#define LIFETIME_S 120

/* Sanitizers would otherwise exit with 1, which some tests expect. */
#define SANITIZER_OPTIONS "exitcode=99"

struct process {
    pid_t id; /* 0 once it has ended */
    int32_t status;
    int32_t terminal; /* our end, or -1 */
    char folder[PATH_SIZE / 2];
    char text[TEXT_SIZE];
    logged_match_t log;
};

static process_t *processes[PROCESSES_MAX];
static uint8_t process_count;

const char *process_file(const process_t *process, const char *name) {
    static char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s", process->folder, name);
    return path;
}

static void redirect(int32_t stream, const char *path, int32_t flags) {
    int32_t descriptor = open(path, flags | O_CLOEXEC, 0600);
    if (descriptor < 0 || dup2(descriptor, stream) < 0)
        _exit(126);
}

static void become_huddle(const process_t *process, const char **argv) {
    const char *terminal = process->terminal >= 0 ? ptsname(process->terminal) : NULL;
    if (chdir(process->folder) != 0)
        _exit(126);
    redirect(STDIN_FILENO, terminal ? terminal : "/dev/null", O_RDONLY | O_NOCTTY);
    redirect(STDOUT_FILENO, terminal ? terminal : "output", O_WRONLY | O_CREAT | O_NOCTTY);
    redirect(STDERR_FILENO, terminal ? terminal : "errors", O_WRONLY | O_CREAT | O_NOCTTY);
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    unsetenv("SDL_VIDEODRIVER");
    setenv("TMPDIR", process->folder, 1); /* one that is killed cannot tidy up */
    setenv("TERM", "xterm", 1);
    setenv("COLUMNS", "80", 1);
    setenv("LINES", "24", 1);
    setenv("ASAN_OPTIONS", SANITIZER_OPTIONS, 1);
    setenv("UBSAN_OPTIONS", SANITIZER_OPTIONS, 1);
    alarm(LIFETIME_S);
    execv(argv[0], (char *const *)argv);
    _exit(127);
}

static int32_t open_terminal(void) {
    int32_t terminal = posix_openpt(O_RDWR | O_NOCTTY);
    assert_true(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    fcntl(terminal, F_SETFL, O_NONBLOCK);
    fcntl(terminal, F_SETFD, FD_CLOEXEC);
    return terminal;
}

process_t *process_start_program(const char *program, bool on_terminal,
                                 const char *const *arguments) {
    const char *argv[ARGUMENTS_MAX + 2] = {program};
    for (uint8_t i = 0; arguments[i]; i++) {
        assert_true(i < ARGUMENTS_MAX);
        argv[i + 1] = arguments[i];
    }
    assert_true(process_count < PROCESSES_MAX);
    process_t *process = calloc(1, sizeof *process);
    processes[process_count++] = process;
    process->terminal = on_terminal ? open_terminal() : -1;
    const char *temporary = getenv("TMPDIR");
    snprintf(process->folder, sizeof process->folder, "%s/huddle-XXXXXX",
             temporary ? temporary : "/tmp");
    assert_non_null(mkdtemp(process->folder));

    process->id = fork();
    assert_true(process->id >= 0);
    if (process->id == 0)
        become_huddle(process, argv);
    return process;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

int process_clean_up(void **state) {
    (void)state;
    while (process_count != 0) {
        process_t *process = processes[--process_count];
        if (process->id > 0) {
            kill(process->id, SIGKILL);
            waitpid(process->id, NULL, 0);
        }
        if (process->terminal >= 0)
            close(process->terminal);
        nftw(process->folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
        free(process);
    }
    return 0;
}

void process_signal(process_t *process, int32_t signal_number) {
    assert_true(process->id > 0);
    assert_int_equal(kill(process->id, signal_number), 0);
}

void process_type(process_t *process, const char *keys) {
    assert_int_equal(write(process->terminal, keys, strlen(keys)), strlen(keys));
}

const char *process_terminal(const process_t *process) {
    return ptsname(process->terminal);
}

/* A process draws no more while its terminal is not read. */
static void drain_terminal(const process_t *process) {
    FILE *output = fopen(process_file(process, "output"), "a");
    assert_non_null(output);
    char bytes[4096];
    ssize_t size;
    while ((size = read(process->terminal, bytes, sizeof bytes)) > 0)
        fwrite(bytes, 1, (size_t)size, output);
    fclose(output);
}

static const char *read_file(process_t *process, const char *name) {
    if (process->terminal >= 0)
        drain_terminal(process);
    FILE *file = fopen(process_file(process, name), "r");
    size_t size = file ? fread(process->text, 1, TEXT_SIZE - 1, file) : 0;
    process->text[size] = '\0';
    if (file)
        fclose(file);
    return process->text;
}

const char *process_output(process_t *process) {
    return read_file(process, "output");
}

const char *process_errors(process_t *process) {
    return read_file(process, "errors");
}

double number_after(process_t *process, const char *label) {
    const char *found = strstr(process_output(process), label);
    return found ? strtod(found + strlen(label), NULL) : -1;
}

static bool has_ended(process_t *process) {
    int status;
    if (process->id > 0 && waitpid(process->id, &status, WNOHANG) == process->id) {
        process->id = 0;
        process->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    }
    return process->id == 0;
}

/* Naps, and returns whether the process may yet do what is awaited. After it has
 * ended there is one more look, at what it wrote last. */
static bool keep_waiting(process_t *process, uint32_t *naps) {
    if (process->id == 0 || ++*naps == NAPS)
        return false;
    for (uint8_t i = 0; i < process_count; i++)
        if (processes[i]->terminal >= 0)
            drain_terminal(processes[i]);
    if (!has_ended(process))
        nanosleep(&(struct timespec){.tv_nsec = NAP_MS * 1000000L}, NULL);
    return true;
}

void expect_exit(process_t *process, int32_t status) {
    for (uint32_t naps = 0; !has_ended(process);)
        if (!keep_waiting(process, &naps))
            fail_msg("still running; it said:\n%s", process_errors(process));
    if (process->status != status)
        fail_msg("exit status %d, not %d; it said:\n%s", process->status, status,
                 process_errors(process));
}

static void expect_text(process_t *process, const char *name, const char *text) {
    for (uint32_t naps = 0; !strstr(read_file(process, name), text);)
        if (!keep_waiting(process, &naps))
            fail_msg("no \"%s\" in its %s:\n%s", text, name,
                     process->terminal >= 0 ? "(a terminal)" : process->text);
}

void expect_output(process_t *process, const char *text) {
    expect_text(process, "output", text);
}

void expect_error(process_t *process, const char *text) {
    expect_text(process, "errors", text);
}

/* Writing the values out again shows that the line has no other form. */
static void parse_line(const char *line, uint32_t number, logged_frame_t *frame) {
    assert_int_equal(sscanf(line, "%*u %" SCNu64 " %" SCNx16 " %512[0-9a-f] %" SCNx32 " %" SCNx16,
                            &frame->time_us, &frame->players, frame->inputs, &frame->state,
                            &frame->away),
                     5);
    char again[sizeof frame->inputs + 64];
    snprintf(again, sizeof again,
             "%" PRIu32 "\t%" PRIu64 "\t%" PRIx16 "\t%s\t%08" PRIx32 "\t%" PRIx16, number,
             frame->time_us, frame->players, frame->inputs, frame->state, frame->away);
    assert_string_equal(line, again);
}

const logged_match_t *read_log(process_t *process) {
    logged_match_t *log = &process->log;
    read_file(process, FRAME_LOG);
    uint32_t number = 0;
    for (char *line = process->text, *end; (end = strchr(line, '\n')); line = end + 1, number++) {
        *end = '\0';
        assert_true(number <= LOG_FRAMES_MAX);
        if (number == 0)
            assert_string_equal(line, "frame\ttime_us\tplayers\tinputs\tstate\taway");
        else if (number > log->count)
            parse_line(line, number, &log->frames[log->count++]);
    }
    return log;
}

const char *read_log_lines(process_t *process) {
    const char *line = strchr(read_file(process, FRAME_LOG), '\n');
    char *out = process->text;
    for (const char *end; line && (end = strchr(line + 1, '\n')); line = end) {
        size_t number_size = strcspn(line, "\t");
        const char *rest = strchr(line + number_size + 1, '\t');
        assert_true(rest && rest < end);
        memmove(out, line, number_size);
        memmove(out + number_size, rest, (size_t)(end - rest));
        out += number_size + (size_t)(end - rest);
    }
    *out = '\0';
    return process->text;
}

uint32_t expect_lines(process_t *process, uint32_t count) {
    for (uint32_t naps = 0;;) {
        uint32_t lines = 0;
        for (const char *at = read_log_lines(process); *at; at++)
            lines += *at == '\n';
        if (lines >= count)
            return lines;
        if (!keep_waiting(process, &naps))
            fail_msg("%" PRIu32 " lines, not %" PRIu32 "; it said:\n%s", lines, count,
                     process_errors(process));
    }
}

void expect_frame(process_t *process, uint32_t frame) {
    for (uint32_t naps = 0; read_log(process)->count < frame;)
        if (!keep_waiting(process, &naps))
            fail_msg("%" PRIu32 " frames, not %" PRIu32 "; it said:\n%s", process->log.count, frame,
                     process_errors(process));
}

void expect_same_log(process_t *one, process_t *other, uint32_t frames) {
    assert_in_range(frames, 1, read_log(one)->count);
    assert_in_range(frames, 1, read_log(other)->count);
    for (uint32_t i = 0; i < frames; i++) {
        const logged_frame_t *a = &one->log.frames[i], *b = &other->log.frames[i];
        if (a->players != b->players || a->away != b->away || a->state != b->state ||
            strcmp(a->inputs, b->inputs) != 0)
            fail_msg("the logs differ at frame %" PRIu32, i + 1);
    }
}
