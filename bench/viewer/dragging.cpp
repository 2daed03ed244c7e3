/// The viewer's frame rate while something is dragged, beside that of flying through the same
/// scene. It drives the viewer's own session and tracer, with no window, and takes the motions in
/// turns so that a busy machine slows them alike.
#include <cmath>
#include <iostream>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "app/viewer/session.hpp"

namespace {

using namespace raylane;
using namespace raylane::viewer;
using namespace std::chrono_literals;

/// A viewer that drags its selection, or flies if it has none.
struct Motion {
  std::string name;
  Session session;
  Tracer tracer{[] {}};
  std::vector<double> fps{}, pixels_a_second{};  ///< Of each turn.

  /// Until the tracer idles, and so leaves the processors to the next motion.
  void rest() {
    tracer.request(session.request());
    do {
      while (!tracer.take(session.frame)) std::this_thread::sleep_for(1ms);
      if (!session.frame.result) throw std::runtime_error(session.frame.result.error);
    } while (!session.frame.finished);
  }

  /// Sways about one place, so that every motion shows much the same picture.
  void take_turn(double seconds) {
    const auto selection = session.selection();
    const Item item = session.document.draft()->item(selection.value_or(0));
    const Camera camera = session.camera();
    const auto start = Clock::now();
    double frames = 0, pixels = 0, spent = 0;
    for (int tick = 1; spent < seconds; ++tick) {
      const Vec3 offset{0.2 * session.step() * std::sin(0.05 * tick), 0, 0};
      if (selection) {
        session.edit([&](const Item& /*now*/) { return moved(item, offset); }, true);
      } else {
        session.camera().position = camera.position + offset;
      }
      tracer.request(session.request());
      std::this_thread::sleep_for(2ms);
      if (!tracer.take(session.frame)) continue;
      frames += 1;
      pixels += double(session.frame.pixels.size());
      spent = std::chrono::duration<double>(Clock::now() - start).count();
    }
    fps.push_back(frames / spent);
    pixels_a_second.push_back(pixels / spent);
    session.camera() = camera;
    if (selection) session.edit([&](const Item& /*now*/) { return Item(item); }, false);
    rest();
  }
};

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

/// Of each turn beside the same turn of `other`.
double percent_of(std::vector<double> values, const std::vector<double>& other) {
  for (std::size_t i = 0; i < values.size(); ++i) values[i] *= 100 / other[i];
  return median(values);
}

Reading reading_of(const Source& source) {
  Reading reading(source);
  if (!reading.scene) throw std::runtime_error("`raylane check` refuses " + source.file.string());
  return reading;
}

}  // namespace

int main(int argc, char** argv) try {
  Source source, model;
  RenderOptions options{.size = {640, 400}, .samples = 1};
  int turns = 7;
  double seconds = 1;
  CLI::App app("The viewer's frame rate while dragging, beside that of flying");
  app.add_option("SCENE", source.file)->required();
  app.add_option("--place", model.file, "A model to place in the middle of the view, and drag");
  app.add_option("--width", options.size.width)->check(CLI::PositiveNumber);
  app.add_option("--height", options.size.height)->check(CLI::PositiveNumber);
  app.add_option("--threads", options.threads);
  app.add_option("--turns", turns)->check(CLI::PositiveNumber);
  app.add_option("--seconds", seconds, "Of each turn")->check(CLI::PositiveNumber);
  CLI11_PARSE(app, argc, argv);

  const Reading reading = reading_of(source);
  std::vector<std::unique_ptr<Motion>> motions;
  const auto open = [&](const char* name) -> Session& {
    motions.emplace_back(new Motion{name, Session({source, reading}, options, std::cerr)});
    motions.back()->rest();
    return motions.back()->session;
  };
  open("flying");
  Session& edited = open("flying after an edit");
  edited.select(0);
  edited.edit([&](const Item& item) { return moved(item, {edited.step() / 100, 0, 0}); }, false);
  edited.select({});
  open("dragging the first light").select(reading.scene->objects.size());
  open("dragging the first object").select(0);
  Session& with_sphere = open("dragging an added sphere");
  with_sphere.add(new_item(NewItem::sphere, with_sphere.spot()));
  if (!model.file.empty()) {
    const Object object = reading_of(model).scene->objects.front();
    Session& beside_model = open("flying with a placed model");
    beside_model.add(placed_model(object, beside_model.spot()));
    beside_model.select({});
    Session& with_model = open("dragging a placed model");
    with_model.add(placed_model(object, with_model.spot()));
  }

  // The first edit of a shape turns large meshes into instances, once.
  for (const auto& motion : motions) {
    motion->take_turn(seconds / 4);
    motion->fps.clear();
    motion->pixels_a_second.clear();
  }
  for (int turn = 0; turn < turns; ++turn) {
    for (const auto& motion : motions) motion->take_turn(seconds);
  }

  // The viewer shrinks frames that are slow, so FPS alone could hide a cost.
  fmt::print("{:<26}{:>7}{:>11}{:>11}{:>11}\n", "medians", "FPS", "of flying", "Mpixels/s",
             "of flying");
  for (const auto& motion : motions) {
    fmt::print("{:<26}{:>7.1f}{:>10.0f}%{:>11.2f}{:>10.0f}%\n", motion->name, median(motion->fps),
               percent_of(motion->fps, motions.front()->fps), median(motion->pixels_a_second) / 1e6,
               percent_of(motion->pixels_a_second, motions.front()->pixels_a_second));
  }
} catch (const std::exception& error) {
  std::cerr << "Error: " << error.what() << '\n';
  return 1;
}
