#include "compat/cause.hpp"

namespace cuda_portable {

bool is_mended_by_compat(Cause cause) {
  return cause == Cause::driver_too_old || cause == Cause::compression_too_new || cause == Cause::ptx_too_new ||
         cause == Cause::concat_too_new || cause == Cause::parameters_too_large || cause == Cause::nvrtc_ptx_too_new;
}

}  // namespace cuda_portable
