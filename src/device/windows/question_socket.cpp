#include "device/question_server.hpp"
#include "os/platform.hpp"

namespace cuda_portable {

QuestionServer::QuestionServer(const fs::path& /*folder*/, Answerer /*answer*/) {
  require_linux("run", "its audit module asks through a Unix socket");
}

QuestionServer::~QuestionServer() = default;

}  // namespace cuda_portable
