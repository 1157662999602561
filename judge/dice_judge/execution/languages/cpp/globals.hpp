// Tells whether a library's globals are as loading left them. Where that is not certain, the answer is no.
#include <cstring>
#include <string>

#if !defined(__linux__) || defined(SANITIZED)
struct Globals {
    void note(const char*) {}
    void forget() {}
    bool are_untouched() const { return false; }
};
#else
#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

class Globals {
public:
    // Call this when the library has been loaded for the first time.
    void note(const char* library_path) {
        path = library_path;
        dl_iterate_phdr(look_at, this);
        if (is_comparable) copy.assign(reinterpret_cast<const char*>(start), end - start);
    }

    void forget() { is_comparable = false; }

    bool are_untouched() const {
        return is_comparable && std::memcmp(reinterpret_cast<const char*>(start), copy.data(), copy.size()) == 0;
    }

private:
    using Address = ElfW(Addr);
    static constexpr Address MAX_BYTES = 16384;

    const char* path = nullptr;
    Address start = 0, end = 0;
    std::string copy;
    bool is_comparable = false;

    static int look_at(dl_phdr_info* library, size_t, void* self) {
        Globals& globals = *static_cast<Globals*>(self);
        if (std::strcmp(library->dlpi_name, globals.path)) return 0;
        globals.is_comparable = globals.find_writable(*library) && !globals.may_own_memory();
        return 1;
    }

    // The part that the loader makes read-only comes first in the writable segments.
    bool find_writable(const dl_phdr_info& library) {
        Address read_only_end = 0;
        for (int i = 0; i < library.dlpi_phnum; i++) {
            const auto& segment = library.dlpi_phdr[i];
            if (segment.p_type == PT_TLS) return false;
            if (segment.p_type == PT_GNU_RELRO) read_only_end = library.dlpi_addr + segment.p_vaddr + segment.p_memsz;
        }
        int found = 0;
        for (int i = 0; i < library.dlpi_phnum; i++) {
            const auto& segment = library.dlpi_phdr[i];
            Address its_start = library.dlpi_addr + segment.p_vaddr;
            Address its_end = its_start + segment.p_memsz;
            if (segment.p_type != PT_LOAD || !(segment.p_flags & PF_W) || its_end <= read_only_end) continue;
            start = its_start > read_only_end ? its_start : read_only_end;
            end = its_end;
            found++;
        }
        return found == 1 && end - start <= MAX_BYTES;
    }

    // A global such as a vector can change on the heap while its own bytes stay the same.
    bool may_own_memory() const {
        const Address page_size = sysconf(_SC_PAGESIZE);
        for (Address place = start; place + sizeof(Address) <= end; place += alignof(int)) {
            Address value;
            std::memcpy(&value, reinterpret_cast<void*>(place), sizeof value);
            void* page = reinterpret_cast<void*>(value - value % page_size);
            bool is_pointer = page && msync(page, 1, MS_ASYNC) == 0;
            Dl_info in_a_library;
            if (is_pointer && !dladdr(reinterpret_cast<void*>(value), &in_a_library)) return true;
        }
        return false;
    }
};
#endif
