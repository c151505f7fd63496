#include "os/startup.hpp"

#include <malloc.h>
#include <sys/resource.h>

#include <clocale>

namespace cuda_portable {

void prepare_process() {
  // Without it libarchive cannot give names that are not ASCII.
  std::setlocale(LC_CTYPE, "C.UTF-8");
#ifdef __GLIBC__
  // Thousands of images are unpacked in turn, and memory that goes back to the system after each must be faulted in
  // anew.
  constexpr int kept_bytes = 16 << 20;
  mallopt(M_MMAP_THRESHOLD, kept_bytes);
  mallopt(M_TRIM_THRESHOLD, 2 * kept_bytes);
#endif
  // Each member of a thin archive stays open, and the usual soft limit is 1,024 files.
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace cuda_portable
