#include "binary/kernels.hpp"
#include "catch.hpp"
#include "device/driver_log.hpp"
#include "os/demangle.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cuda_portable {

TEST_CASE("PTX kernels are entries with a body") {
  const auto symbols = read_ptx_symbols(
      ".version 8.0\n// .entry comment() {}\n.file 1 \".entry string\"\n.extern .entry declared(.param .u64 p);\n"
      ".extern .func (.param .b32 r) needed(.param .b32 p);\n"
      ".visible .entry empty\n(.param .u64 p)\n{ .reg .b64 %rd<2>; .loc 1 2 3\n$L0: ld.param.u64 %rd1, [p]; ret; }\n"
      ".weak .entry traps() { trap; ret; }\n.entry works() { { st.global.u32 [%rd1], 1; } ret; }\n");
  REQUIRE(symbols.kernels.size() == 3);
  CHECK(symbols.kernels[0].symbol == "empty");
  CHECK(symbols.kernels[0].body == KernelBody::empty);
  CHECK(symbols.kernels[1].body == KernelBody::trap_only);
  CHECK(symbols.kernels[2].body == KernelBody::real);
  CHECK(symbols.undefined == std::vector<std::string>{"declared", "needed"});
  CHECK_THROWS_AS(read_ptx_symbols(".version 8.0\n.entry cut() { ret;"), InputError);
}

TEST_CASE("only a kernel that did not load counts in the driver's log") {
  CHECK(parse_driver_log("[1][7][CUDA][E] No device code available for GPU ISA 90\n"
                         "[1][7][CUDA][E] Returning 1 (CUDA_ERROR_INVALID_VALUE) from cuMemAlloc\n")
            .empty());
  // CuPy's matrix product writes such lines. The later error is another call's.
  CHECK(parse_driver_log("[1][7][CUDA][E] Kernel ($__internal_0_$__cuda_sm20_div_u64) cannot be found in library\n"
                         "[1][8][CUDA][E] Kernel (_Z6unusedv) cannot be found in library\n"
                         "[1][8][CUDA][E] Returning 600 (CUDA_ERROR_NOT_READY) from cuEventQuery\n"
                         "[1][7][CUDA][E] Returning 1 (CUDA_ERROR_INVALID_VALUE) from cuLaunchKernel\n")
            .empty());
  // Two threads, and an entry that lost its end.
  const auto failures = parse_driver_log(
      "[1][7][CUDA][E] Kernel (_Z1aPi) cannot be found in library due to compilation error, to get mo"
      "[1][8][CUDA][E] Kernel (_Z1bVeryLongNa"
      "[1][7][CUDA][E] Returning 209 (CUDA_ERROR_NO_BINARY_FOR_GPU) from cuLibraryGetKernel\n"
      "[1][8][CUDA][E] Returning 222 (CUDA_ERROR_UNSUPPORTED_PTX_VERSION) from cuLibraryGetKernel\n");
  REQUIRE(failures.size() == 2);
  CHECK((failures[0].kernel == "_Z1aPi" && failures[0].error == 209));
  CHECK((failures[1].kernel == "_Z1bVeryLongNa" && failures[1].error == 222));
}

TEST_CASE("a name past the limits does not keep the rest of its batch mangled") {
  std::string endless = "_Z1f1AIiiE";
  for (const char level : std::string_view("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
    endless += fmt::format("S_IS{0}_S{0}_E", level);
  const std::string word(60, 'k');
  const auto sound = "_Z60" + word + "Pi";
  prefetch_demangled({endless, sound});
  CHECK(demangle(sound) == word + "(int*)");
}

TEST_CASE("kernel names are made readable and harmless") {
  CHECK(short_kernel_name("_Z11reduce_rowsIfEvPT_") == "reduce_rows<float>");
  CHECK(demangle("__nv_static_24__c2de202b_4_a_cu__Z2kaPi__Z2ksPi") == "ks(int*)");
  CHECK(demangle("plain_c") == "plain_c");
  const std::string right_to_left{'\xe2', '\x80', '\xae'};
  CHECK(printable(right_to_left + "\xe2\x80\xa6") == "\\xe2\\x80\\xae\xe2\x80\xa6");
  CHECK(printable("a\x1b[2J\xc2\x9b\xff\xc3\xa9") == "a\\x1b[2J\\xc2\\x9b\\xff\xc3\xa9");
}

}  // namespace cuda_portable
