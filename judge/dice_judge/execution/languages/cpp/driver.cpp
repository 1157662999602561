// Calls a C++ submission inside the sandbox. docs/architecture.md describes the protocol.
#include <cxxabi.h>
#include <dlfcn.h>
#include <execinfo.h>
#include <ftw.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cctype>
#include <charconv>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <iostream>
#include <string>

#include "globals.hpp"

namespace {

struct Channel {  // adapter.hpp has the same.
    long long (*take)();
    void (*put)(long long);
    long long (*now)();
};

const long long MAX_NUMBERS = std::atoll(std::getenv("DICE_JUDGE_MAX_ITEMS"));
// A fork would lack the threads that loading started, so each fork then loads the library itself.
const bool MAY_START_THREADS = std::getenv("DICE_JUDGE_THREADS");
const char* const PATIENCE = std::getenv("DICE_JUDGE_PATIENCE");  // A fork's call gets so many CPU microseconds.
constexpr int MAX_FRAMES = 200;
// A reload may take this long. Once the excess adds up to the second figure, forking is cheaper.
constexpr long long FREE_RELOAD_NS = 500000;
constexpr long long MAX_RELOAD_DEBT_NS = 50000000;

const char *path, *folder;
void* library;
long long (*run)(const Channel*, long long);
bool used, loading_makes_files, is_timing;
long long memory, reload_debt, numbers_left, cpu_elapsed;
volatile bool* answered;  // This is shared with the forks.
char tag[64], reason[500];
char *cursor, *end;
std::string values;
Globals globals;

long long clock_ns(clockid_t clock) {
    timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

long long take() {
    long long number = 0;
    cursor = const_cast<char*>(std::from_chars(cursor + 1, end, number).ptr);
    return number;
}

void put(long long number) {
    char text[24] = " ";
    if (numbers_left-- > 0) values.append(text, std::to_chars(text + 1, text + sizeof text, number).ptr);
}

// The adapter reads this clock before its calls, and after them. The CPU clock is slow to read, so it lies outside.
long long now() {
    is_timing = !is_timing;
    if (is_timing) cpu_elapsed = -clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    long long reading = clock_ns(CLOCK_MONOTONIC);
    if (!is_timing) cpu_elapsed += clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    return reading;
}

const Channel channel = {take, put, now};

long long peak() {
    rusage usage;
    getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
    return usage.ru_maxrss;
#else
    return usage.ru_maxrss * 1024LL;
#endif
}

void send(const char* data, size_t size) {
    while (size > 0) {
        ssize_t sent = write(4, data, size);
        if (sent <= 0) break;
        data += sent;
        size -= sent;
    }
    *answered = true;
}

void reply(const std::string& text) {
    std::fflush(nullptr);
    std::cout.flush();
    std::string line = tag + (peak() > memory ? " M" : " " + text) + "\n";
    send(line.data(), line.size());
}

const char* describe(int signal, bool overflow) {
    if (overflow) return "stack overflow: the recursion is endless or too deep";
    if (signal == SIGFPE) return "SIGFPE: division by zero";
#ifdef _LIBCPP_VERSION
    // libc++ ends a failed check with a trap, or in older versions with an abort, and gives no reason.
    if (signal == SIGILL || signal == SIGTRAP) return "index out of range, a misused container, or a missing return";
    if (signal == SIGABRT || signal == SIGSYS) return "SIGABRT: abort(), a failed assert, or an index out of range";
#endif
    // sandbox/seccomp.py says why an abort can arrive as SIGSYS.
    if (signal == SIGABRT || signal == SIGSYS) return "SIGABRT: abort(), a failed assert, or a damaged heap";
    if (signal == SIGSEGV) return "SIGSEGV: segmentation fault, from a bad index or pointer, or a missing return";
    return "illegal instruction or address, perhaps from a missing return";
}

// A check of the library's fails before any harm is done. The next call can then do without a fork, which costs more
// than most calls. What the abandoned call held is never freed, but the judge repeats a call that runs out of memory.
std::jmp_buf after_call;
thread_local bool may_resume = false;
bool is_sound = false;

// Replies with the submission's addresses on the stack. The heap may be corrupt, so nothing here allocates.
void crashed(int signal) {
    void* frames[MAX_FRAMES];
    int count = backtrace(frames, MAX_FRAMES);
    int found = 0;
    bool overflow = signal == SIGSEGV && count == MAX_FRAMES;
    char line[1000];
    int size = std::snprintf(line, sizeof line, "%s %c 0", tag, overflow ? 'S' : 'E');
    for (int i = 2; i < count && found < 8; i++) {
        Dl_info info;
        if (!dladdr(frames[i], &info) || std::strcmp(info.dli_fname, path)) continue;
        // Above the faulting frame an address is that of the instruction after the call.
        char* address = i == 2 ? (char*)frames[i] : (char*)frames[i] - 1;
        size += std::sprintf(line + size, ",%td", address - (char*)info.dli_fbase);
        found++;
    }
    for (char& letter : reason) {
        if (letter == '\n') letter = ' ';
    }
    size += std::sprintf(line + size, " %s\n", *reason ? reason : describe(signal, overflow));
    send(line, size);
    if (is_sound && may_resume) std::longjmp(after_call, 1);
    _exit(1);
}

// This is no catch block, since that would unwind the stack and lose the line.
void uncaught() {
    std::type_info* type = abi::__cxa_current_exception_type();
    const char* name = type ? abi::__cxa_demangle(type->name(), nullptr, nullptr, nullptr) : "std::terminate";
    try {
        if (type) throw;
    } catch (const std::bad_array_new_length& error) {
        std::snprintf(reason, sizeof reason, "%s: an array of negative size", name);
    } catch (const std::bad_alloc&) {
        reply("M");
        _exit(1);
    } catch (const std::exception& error) {
        std::snprintf(reason, sizeof reason, "%s: %s", name, error.what());
    } catch (...) {
    }
    if (!*reason) std::snprintf(reason, sizeof reason, "uncaught %s", name);
    crashed(SIGABRT);
}

bool folder_has_files() {
    auto is_inside = [](const char*, const struct stat*, int, FTW* place) { return place->level; };
    return nftw(folder, is_inside, 2, FTW_PHYS) != 0;
}

void empty_folder() {
    auto remove_if_inside = [](const char* file, const struct stat*, int, FTW* place) {
        return place->level > 0 ? std::remove(file) : 0;
    };
    nftw(folder, remove_if_inside, 16, FTW_DEPTH | FTW_PHYS);
}

bool load() {
    if (chdir(folder) == 0) empty_folder();
    library = dlopen(path, RTLD_NOW);
    run = library ? reinterpret_cast<decltype(run)>(dlsym(library, "dice_judge_run")) : nullptr;
    used = false;
    return run;
}

bool unload() {
    globals.forget();
    return dlclose(library) == 0 && !dlopen(path, RTLD_NOW | RTLD_NOLOAD);
}

// Loading the library anew resets its globals. When that fails or costs more than a fork, this process
// ends; the judge then turns to forks.
void reload() {
    long long start = clock_ns(CLOCK_THREAD_CPUTIME_ID);
    if (!unload() || !load()) _exit(0);
    reload_debt += clock_ns(CLOCK_THREAD_CPUTIME_ID) - start - FREE_RELOAD_NS;
    if (reload_debt > MAX_RELOAD_DEBT_NS) _exit(0);
}

// Whether a reload would change nothing.
bool is_as_loaded() {
    return !loading_makes_files && globals.are_untouched() && chdir(folder) == 0 && !folder_has_files();
}

void answer_load() {
    if (library) reload();
    else if (load()) globals.note(path);
    loading_makes_files = folder_has_files();
    reply(run ? "K" : "C load 0 The compiled file cannot be loaded. Make its global arrays smaller.");
}

// With 0, there is no limit.
void stop_after(long microseconds) {
    itimerval timer = {};
    timer.it_value.tv_sec = microseconds / 1000000;
    timer.it_value.tv_usec = microseconds % 1000000;
    setitimer(ITIMER_PROF, &timer, nullptr);
}

// To clang's checks, the library's Channel is another type than this file's.
__attribute__((no_sanitize("undefined"))) void call(char op) {
    if (!library && !load()) _exit(1);
    if (op == 'R' && used && !is_as_loaded()) reload();
    // An earlier fork may have changed the files that loading made.
    if (op == 'F' && loading_makes_files && unload() && !load()) _exit(0);
    used = true;
    values.clear();
    long long count = op == 'B' ? take() : 1;
    numbers_left = MAX_NUMBERS * count;
    is_timing = false;
    if (PATIENCE && op == 'F') stop_after(std::atol(PATIENCE));
    long long elapsed = run(&channel, count);
    if (PATIENCE) stop_after(0);
    if (numbers_left < 0) reply("H a value of length " + std::to_string(MAX_NUMBERS - numbers_left - 1));
    else reply((op == 'B' ? "T " + std::to_string(elapsed) + " " + std::to_string(cpu_elapsed) : "=") + values);
}

void call_and_survive() {
    is_sound = false;
    *reason = 0;
    may_resume = true;
    if (setjmp(after_call) == 0) call('R');
    may_resume = false;
}

void in_fork(void (*answer)()) {
    if (!loading_makes_files) empty_folder();
    used = true;  // The fork may leave files, which a later call in this process must not find.
    *answered = false;
    pid_t pid = fork();
    if (pid == 0) {
        answer();
        _exit(0);
    }
    int status = 0;
    if (pid < 0 || waitpid(pid, &status, 0) < 0) _exit(1);
    int code = WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
    if (!*answered) reply(PATIENCE && code == -SIGPROF ? "Z" : "D " + std::to_string(code));
}

void catch_crashes() {
    static char stack[1 << 16];
    stack_t alternate = {};
    alternate.ss_sp = stack;
    alternate.ss_size = sizeof stack;
    sigaltstack(&alternate, nullptr);
    struct sigaction action = {};
    action.sa_handler = crashed;
    action.sa_flags = SA_ONSTACK | SA_RESETHAND;
    for (int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGSYS}) sigaction(signal, &action, nullptr);
    std::set_terminate(uncaught);
    void* frame;
    backtrace(&frame, 1);  // Its first call allocates, so that is made now.
}

}  // namespace

#if _GLIBCXX_RELEASE >= 12
// Replaces the library's own, to put its message in the reply.
namespace std {
void __glibcxx_assert_fail(const char*, int, const char*, const char* condition) noexcept {
    bool index = condition && std::strstr(condition, "size()");
    std::snprintf(reason, sizeof reason, "%s: the library's check `%s` failed",
                  index ? "index out of range" : "misused container", condition ? condition : "");
    is_sound = true;
    crashed(SIGABRT);
    _exit(1);
}
}  // namespace std
#endif

#ifdef SANITIZED
// The sanitizers call these two when they have found something.
extern "C" {
const char* __asan_get_report_description();
void __ubsan_get_current_report_data(const char**, const char**, const char**, unsigned*, unsigned*, char**);

void __asan_on_error() {
    std::snprintf(reason, sizeof reason, "AddressSanitizer: %s", __asan_get_report_description());
    crashed(SIGABRT);
}

void __ubsan_on_report() {
    const char *kind, *message, *file;
    unsigned line, column;
    char* address;
    __ubsan_get_current_report_data(&kind, &message, &file, &line, &column, &address);
    std::snprintf(reason, sizeof reason, "UBSan: %c%s", std::tolower(*message), message + 1);
    crashed(SIGABRT);
}
}
#endif

int main(int, char** argv) {
    path = argv[1];
    folder = getcwd(nullptr, 0);
    memory = (std::atoll(argv[2]) + 8) << 20;
    answered = static_cast<bool*>(mmap(nullptr, 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
    catch_crashes();
    if (std::getenv("DICE_JUDGE_WATCHED")) {  // A crash must not lose what was printed.
        std::setvbuf(stdout, nullptr, _IONBF, 0);
        std::cout << std::unitbuf;
    }
    send("ready\n", 6);
    FILE* requests = fdopen(3, "r");
    char* line = nullptr;
    size_t capacity = 0;
    for (ssize_t size; (size = getline(&line, &capacity, requests)) > 0;) {
        char* space = std::strchr(line, ' ');
        std::snprintf(tag, sizeof tag, "%.*s", int(space - line), line);
        cursor = space + 3;
        end = line + size;
        char op = space[1];
        bool loads_in_fork = MAY_START_THREADS && !library;
        if (op == 'F' || (op == 'R' && loads_in_fork)) in_fork([] { call('F'); });
        else if (op == 'L' && loads_in_fork) in_fork(answer_load);
        else if (op == 'L') answer_load();
        else if (op == 'R') call_and_survive();
        else call(op);
    }
    _exit(0);
}
