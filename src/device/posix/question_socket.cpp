#include <cstring>

#include "device/posix/socket_io.hpp"
#include "device/question_server.hpp"
#include "support/error.hpp"

namespace cuda_portable {
namespace {

/// Ours, to end the thread.
constexpr auto last_topic = static_cast<audit::Topic>(~0U);

/// False when it was told to stop.
bool serve_question(int end, const Answerer& answer) {
  // A process that stops halfway must not hold up the others for good.
  const timeval patience{60, 0};
  for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO}) setsockopt(end, SOL_SOCKET, option, &patience, sizeof patience);
  ProgramQuestion question;
  if (!audit::receive_all(end, &question.header, sizeof question.header)) return true;
  if (question.header.topic == last_topic) return false;
  try {
    while (question.parts.size() < question.header.parts) {
      std::uint64_t size = 0;
      if (!audit::receive_all(end, &size, sizeof size)) return true;
      if (!audit::receive_all(end, question.parts.emplace_back(size, '\0').data(), size)) return true;
    }
    audit::send_part(end, answer(std::move(question)));
  } catch (const std::exception&) {
    // With no answer, the program goes on with its own code, which then counts as not rehearsed.
    audit::send_part(end, "");
  }
  return true;
}

}  // namespace

QuestionServer::QuestionServer(const fs::path& folder, Answerer answer) : folder_(folder) {
  fs::remove(folder / audit::socket_file);
  const int listener = audit::open_socket(folder.c_str(), bind);
  if (listener < 0 || listen(listener, SOMAXCONN) != 0)
    throw CannotTest(fmt::format("cannot make a socket in {}: {}. Set TMPDIR", folder.string(), std::strerror(errno)));
  thread_ = std::thread([listener, answer = std::move(answer)] {
    for (bool goes_on = true; goes_on;) {
      const int end = accept4(listener, nullptr, nullptr, SOCK_CLOEXEC);
      goes_on = end < 0 ? errno == EINTR || errno == ECONNABORTED : serve_question(end, answer);
      if (end >= 0) close(end);
    }
    close(listener);
  });
}

QuestionServer::~QuestionServer() {
  const int end = audit::open_socket(folder_.c_str(), connect);
  // The program may have removed the folder, and then nothing can wake the thread or ask it anything.
  if (end < 0) {
    thread_.detach();
    return;
  }
  const audit::QuestionHeader header{last_topic};
  audit::send_all(end, &header, sizeof header);
  thread_.join();
  close(end);
}

}  // namespace cuda_portable
