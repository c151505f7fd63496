// What a file's links to the driver and to the toolkit's libraries ask, and what is amiss with them.
#pragma once

#include "binary/host_symbols.hpp"
#include "compat/floors.hpp"

namespace cuda_portable {

/// Whether it is one of NVIDIA's libraries.
bool is_vendors(const Binary& binary);

/// The part of a Build that the whole file shares: its runtime's CUDA major, its imports' floor and its link fault.
Build examine_links(const Binary& binary, const std::vector<Import>& imports);
/// Adds the toolkit that an object's device code names. Code that is newer than its runtime is a link fault.
void add_toolkit_of_code(Build& build, const std::optional<Version>& toolkit, const Binary& binary);

/// The shared runtime that the file asks for, such as "libcudart.so.12", with its major version.
std::optional<std::pair<std::string, Version>> find_shared_runtime(const Binary& binary);
/// Pairs of libraries of one name and different major versions.
std::vector<Reason> find_mixed_majors(const Dependencies& libraries);
/// The floor of each call of the CUDA runtime that needs a newer driver than its CUDA major does.
std::vector<Floor> floors_of_runtime_calls(const std::vector<Import>& imports, bool is_windows);
/// "NVRTC" or "libnvvm", for a file that takes PTX from that compiler and has no way to a cubin; otherwise nothing.
std::string find_source_of_ptx(const std::vector<Import>& imports);
Floor floor_of_ptx_from(const std::string& compiler, const std::optional<Version>& toolkit, bool is_windows);
/// Asks nothing unless the file takes PTX from NVRTC, and no other kind of code.
Floor nvrtc_floor(const Binary& binary, const Build& build, const std::vector<Import>& imports);

}  // namespace cuda_portable
