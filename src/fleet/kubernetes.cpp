// Node labels of GPU Feature Discovery and GKE, from kubectl get nodes (--show-labels, -o yaml, -o json) or describe.
#include "fleet/fleet.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

class NodeLabels {
 public:
  explicit NodeLabels(Fleet& fleet) : fleet_(fleet) {}

  void set(std::size_t line, const std::string& key, const std::string& value) {
    if (labels_.contains(key)) end_node();
    labels_[key] = value;
    if (key == "gpu.product" || (line_ == 0 && key.starts_with("gpu."))) line_ = line;
    if (key == "gke-accelerator") line_ = line;
  }

  void end_node() {
    Sighting sighting{line_, labels_["gpu.product"], {}, labels_["cuda.driver-version.full"], labels_["arch"], {}};
    if (sighting.name.empty()) sighting.name = labels_["gke-accelerator"];
    if (sighting.driver.empty())
      sighting.driver = joined({"cuda.driver.major", "cuda.driver.minor", "cuda.driver.rev"});
    sighting.capability = joined({"gpu.compute.major", "gpu.compute.minor"});
    const bool has_gpus =
        to_lower(labels_["gpu.present"]) == "true" || parse_digits(labels_["gpu.count"]).value_or(0) > 0;
    if (has_gpus || !sighting.name.empty() || !sighting.capability.empty()) fleet_.add(sighting);
    labels_.clear();
    line_ = 0;
  }

 private:
  std::string joined(std::initializer_list<const char*> keys) {
    std::string text;
    for (const char* key : keys) {
      if (!labels_[key].empty()) text += (text.empty() ? "" : ".") + labels_[key];
    }
    return text;
  }

  Fleet& fleet_;
  std::map<std::string, std::string> labels_;
  std::size_t line_ = 0;
};

}  // namespace

void read_kubernetes(ListingLines lines, Fleet& fleet) {
  NodeLabels node(fleet);
  for (const auto& line : lines) {
    // In each of these forms a label is a key, some punctuation, and a value.
    const auto words = split(line.text, " \t,=:\"'{}[]");
    const bool is_whole_node =
        line.text.find(',') != std::string_view::npos && line.text.find('=') != std::string_view::npos;
    if (is_whole_node) node.end_node();
    for (std::size_t at = 0; at < words.size(); ++at) {
      const auto word = to_lower(words[at]);
      if (word == "labels") node.end_node();
      // An empty value leaves the next key in its place.
      if (at + 1 == words.size() || words[at + 1].find('/') != std::string::npos) continue;
      if (word.starts_with("nvidia.com/gpu.") || word.starts_with("nvidia.com/cuda.") || word == "kubernetes.io/arch" ||
          word == "cloud.google.com/gke-accelerator") {
        node.set(line.number, word.substr(word.find('/') + 1), words[at + 1]);
      }
    }
  }
  node.end_node();
}

}  // namespace cuda_portable
