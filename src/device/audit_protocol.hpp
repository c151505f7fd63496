// What the tool and its audit module tell each other, through two files and a socket in one folder. Both come from one
// build, so these structures travel as they are.
#pragma once

#include <cstdint>

#include "compat/launch_rules.hpp"

namespace cuda_portable::audit {

inline constexpr const char* folder_variable = "CUDA_PORTABLE_AUDIT";
inline constexpr const char* settings_file = "settings";
inline constexpr const char* events_file = "events";
inline constexpr const char* socket_file = "questions";

/// Counts from the start of the settings file.
using Offset = std::uint32_t;

template <typename Row>
struct Table {
  Offset start = 0;
  std::uint32_t size = 0;
};

/// A revision of a driver function that the pretended driver lacks.
struct LackingRow {
  Offset name = 0;   ///< Without _v2
  int revision = 1;  ///< 2 for _v2
  int since = 0;     ///< As cuDriverGetVersion counts
};

struct Settings {
  bool watches_driver = false;
  bool chooses_code = false;  ///< The tool is asked about all code that the program loads
  bool stands_in = false;
  /// Goes up while the program runs, so that each of its tests logs its own launches.
  std::uint32_t test_number = 0;
  GpuLimits gpu;
  Offset gpu_name = 0;
  std::uint64_t memory = 0;  ///< 0 for the real GPU's
  int driver_cuda = 0;       ///< As cuDriverGetVersion counts; 0 for the real driver
  int newest_look_up = 0;    ///< cuGetProcAddress refuses a version above this, unless it is 0
  Table<Offset> left_alone;  ///< Shell patterns of the libraries that get the real driver
  Table<LackingRow> lacking;
};

/// stand_in/python/_cuda_portable_tool.py asks the last two, by these numbers.
enum class Topic : std::uint32_t {
  code,         ///< The parts are one image, or a device link's result and its inputs. Gets a CodeAnswer
  link_output,  ///< The real driver has linked this cubin for the real GPU
  kernel,       ///< The part is its symbol. Gets a KernelAnswer
  test_phase,
  steered,
};

/// Each part follows it: a 64-bit size, and the bytes. The answer is one such part.
struct QuestionHeader {
  Topic topic = Topic::code;
  int process = 0;
  int load = 0;
  std::uint32_t parts = 0;
};

/// The code to load in place of each part follows it: a 64-bit size, which is a multiple of 8, and the bytes.
struct alignas(8) CodeAnswer {
  int load = 0;   ///< Names this code in events and questions; never 0
  int error = 0;  ///< The pretended GPU's
  std::uint32_t parts = 0;
};

/// Zeros after the last part, in which the module builds a fatbin's wrapper and its list of inputs.
constexpr std::size_t room_for_wrapper(std::size_t parts) { return (3 + parts) * sizeof(void*); }

struct KernelAnswer {
  int load = 0;   ///< 0 if the tool was never asked about its code
  int error = 0;  ///< Of its code on the pretended GPU
  int registers = 0;
  int launch_bound = 0;
  int cubin_sm = 0;
  int ptx_sm = 0;  ///< Set where the PTX was given another target, which the driver would report
  bool is_rehearsed = false;
};

enum class EventKind {
  program,            ///< The module started in this executable
  started,            ///< The loader has done its work
  library,            ///< The loader opened it
  driver_watched,     ///< The user's code was given a wrapper
  launched,           ///< Logged for a kernel's first and largest launches, and for its first after a failure
  launch_refused,     ///< By the pretended GPU
  launch_failed,      ///< By the real driver
  attribute_refused,  ///< By the pretended GPU
  attribute_failed,   ///< By the real driver
  error_read,         ///< The thread took its failed launch's error from the runtime
  error_unread,
  fault,              ///< Named after the kernel that was launched last
  code_refused,       ///< By the pretended GPU
  code_failed,        ///< The real driver did not load it
  memory_refused,     ///< By the pretended GPU
  memory_failed,      ///< The real GPU ran out first
  function_withheld,  ///< The program looked for a function that the pretended driver lacks
  function_refused,   ///< It called one
  function_unlinked,  ///< It is linked to one
  version_asked,      ///< It may have chosen that call by the real driver's version
  exited,
};

/// Its name follows it in the file.
struct Event {
  EventKind kind = EventKind::program;
  int code = 0;  ///< A CUDA error, an exit status, or the CUDA version that a function came with
  Refusal refusal = Refusal::none;
  Launch launch{};
  KernelNeeds kernel{};
  int load = 0;
  std::uint64_t bytes = 0;     ///< Of an allocation
  bool is_foreign = false;     ///< The kernel does not run the pretended GPU's code
  bool returns_error = false;  ///< Launched by a call whose result the program may have read, unlike <<<...>>>
  int process = 0;
  int thread = 0;
  std::uint32_t name_bytes = 0;
};

}  // namespace cuda_portable::audit
