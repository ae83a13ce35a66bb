void print_labels(const float* data);

int main() {
  const float logits[120] = {};
  print_labels(logits);
}
