#pragma once

#include <functional>
#include <string>
#include <thread>
#include <vector>

#include "device/audit_protocol.hpp"
#include "os/files.hpp"

namespace cuda_portable {

struct ProgramQuestion {
  audit::QuestionHeader header;
  std::vector<std::string> parts;
};

using Answerer = std::function<std::string(ProgramQuestion)>;

/// Answers the audit module and the pytest plugin, one question at a time, on a thread that lasts as long as it does.
class QuestionServer {
 public:
  QuestionServer(const fs::path& folder, Answerer answer);
  ~QuestionServer();
  QuestionServer(const QuestionServer&) = delete;
  QuestionServer& operator=(const QuestionServer&) = delete;

 private:
  fs::path folder_;
  std::thread thread_;
};

/// An answer about code: its header, and then what is to be loaded in place of each part.
std::string pack_code_answer(audit::CodeAnswer answer, const std::vector<std::string>& parts);

template <typename Plain>
std::string bytes_of_value(const Plain& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

}  // namespace cuda_portable
