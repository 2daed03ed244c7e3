#include "core/shapes.hpp"
#include "viewer/fixture.hpp"

using namespace raylane;
using namespace raylane::viewer;

TEST_CASE("a click selects what is seen there, and shows its line") {
  Viewer v;
  v.trace();
  v.click({80, 50});
  CHECK(v.session.selected_line == "6:   sp   0,0.0,0   6   255,0,0  # the ball");
  v.click({34, 50});
  CHECK(v.session.selected_line.starts_with("7: cy"));
  v.click({150, 95});
  CHECK(v.session.selected_line.starts_with("8: pl"));
  v.click({80, 12});
  CHECK(v.session.selected_line.starts_with("4: L"));
  v.drag(Button::left, {80, 50}, {100, 50});
  CHECK(v.session.selected_line.starts_with("4: L"));
  v.click({150, 5});
  CHECK_FALSE(v.session.selection);
}

TEST_CASE("a mesh far from the origin is picked, moved and scaled") {
  const SceneFile folder("");
  std::ofstream(folder.folder / "square.obj")
      << "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n";
  Viewer v(
      "A 1 9,9,9\nC 1e9,0,-9 0,0,1 70\nL 0,0,0 1\nobj square.obj 1e9,0,0 2 9,9,9\n"
      "sp 1e9,3,0 1 9,9,9\n");
  v.trace();
  v.click({80, 12});
  CHECK(v.session.selection == 1);
  v.click({70, 55});
  v.tap({"Up"});
  v.tap({"="});
  CHECK(v.session.selected_line == "4: obj square.obj 1e9,0.1,0 2.2 9,9,9");
}

TEST_CASE("Tab goes through the objects and the lights, both ways") {
  Viewer v;
  std::string lines;
  for (const bool back : {true, false, false, false, false, true}) {
    v.tap({"Tab", back});
    lines += v.session.selected_line.front();
  }
  CHECK(lines == "467848");
}

TEST_CASE("saving changes only the numbers that were edited") {
  const std::string ending = GENERATE("\n", "\r\n");
  const auto with_ending = [&](const std::string& text) {
    std::string result;
    for (const char c : text) result += c == '\n' ? ending : std::string(1, c);
    return result;
  };
  Viewer v(with_ending(small_scene));
  for (const char* name : {"W", "Tab", "Left", "Left", "Left", "PageUp", "=", "Tab", ".", "Z", "Z",
                           "Z", "Z", "Z", "Z", "Tab", "Tab", "Up", "-"}) {
    v.tap({name});
  }
  CHECK(v.session.selected_line == "4: L 0,5.2,0 0.65 255,255,255");
  CHECK(v.session.title() == "*scene.rt - raylane");
  v.tap(save_key);
  std::string edited = replaced(small_scene, "0,0.0,0   6", "0.6,0.0,0.2   6.6");
  edited = replaced(replaced(edited, "0,1,0 2 4", "-1,0,0 2 4.4"), "0,5,0 0.70", "0,5.2,0 0.65");
  CHECK(v.text() == with_ending(edited));
  CHECK(v.session.title() == "scene.rt - raylane");

  for (int i = 0; i < 20; ++i) v.tap(undo_key);
  v.tap(save_key);
  CHECK(v.text() == with_ending(small_scene));
}

TEST_CASE("the camera is saved only when asked for") {
  Viewer v;
  v.tap({"W"});
  v.tap(save_key);
  CHECK(v.text() == small_scene);
  v.tap({.name = "S", .shift = true, .ctrl = true});
  const Camera saved = load_scene(v.file).scene.value().camera;

  CHECK(saved.position == v.session.camera().position);
  CHECK(saved.position.z > -15);
}

TEST_CASE("edits move, turn and scale every shape rigidly") {
  const Vec3 point{1.5, 0.25, 2}, offset{1, 2, 3};
  for_each_shape_type([&]<class S>(S shape) {
    double seed = 0;
    for_each_field(shape, [&]<class F>(F /*field*/, auto& value) {
      if constexpr (role_of<F> == Role::position) value = {++seed, seed * seed, -seed};
    });
    if constexpr (std::is_same_v<S, Mesh>) {
      shape.data = std::make_shared<MeshData>(
          MeshData{.vertices = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .faces = {{0, 1, 2}}});
    }
    CAPTURE(Description<S>::name);
    const Item item = Object{shape};
    const Vec3 centre = pivot(item);
    const auto away = [&](const Item& of, const Vec3& at) {
      return Approx(distance(std::get<Object>(of).shape, centre + at)).margin(1e-3);
    };
    const double before = distance(shape, centre + point);
    CHECK(before == away(moved(item, offset), point + offset));
    CHECK(same(item, moved(moved(item, offset * 0.1), offset * -0.1)));
    CHECK(before * 1.1 == away(resized(resized(item, 0, 1), 1, 1), point * 1.1));
    if constexpr (!std::is_same_v<S, Mesh>) {  // The format cannot turn a mesh.
      CHECK(before == away(turned(item, {0, 0, 1}, 90), {-point.y, point.x, point.z}));
    }
  });
}

TEST_CASE("edits stay within what the format allows") {
  Item ball = Object{Sphere{}}, light = Light{};
  for (int i = 0; i < 100; ++i) ball = resized(ball, 0, -100), light = resized(light, 0, -1);
  CHECK(std::get<Sphere>(std::get<Object>(ball).shape).diameter > 0);
  CHECK(std::get<Light>(light).brightness == 0);
  CHECK(std::get<Light>(resized(light, 0, 99)).brightness == 1);
}

TEST_CASE("a held key or a drag is one step to undo, and an edit ends redo") {
  Viewer v;
  v.trace();
  v.drag(Button::left, {80, 50}, {80, 20}, true);
  CHECK(v.session.selected_line.find("0,3.16,0") != std::string::npos);
  for (int i = 0; i < 5; ++i) v.controls.press({.name = "Left", .repeat = i > 0});
  CHECK(v.session.selected_line.find("1,3.16,0") != std::string::npos);
  v.tap(undo_key);
  v.tap(undo_key);
  CHECK(v.session.document.unsaved().empty());
  v.tap({.name = "Y", .ctrl = true});
  CHECK(v.session.selected_line.find("0,3.16,0") != std::string::npos);
  v.tap({"="});
  CHECK_FALSE(v.session.document.redo());
}

TEST_CASE("a reload keeps the camera, and a broken file keeps the scene") {
  Viewer v;
  v.tap({"W"});
  const Vec3 position = v.session.camera().position;
  v.write(small_scene + "sp 0,0,0 -1 9,9,9\n");
  v.hear("Error: line 9 (sp): Value out of range");
  CHECK(v.session.document.draft()->size() == 4);
  std::filesystem::remove(v.file);
  v.hear("Error: ");
  std::ofstream(v.file) << small_scene << "sp 0,0,0 1 9,9,9\n";
  v.hear("Reloaded");
  CHECK(v.session.document.draft()->size() == 5);
  CHECK_FALSE(v.session.document.held());
  CHECK(v.session.camera().position == position);
}

TEST_CASE("neither side of a conflict is lost without a word") {
  Viewer v;
  v.tap({"Tab"});
  v.tap({"="});
  const std::string ours = replaced(small_scene, "   6 ", "   6.6 "), theirs = small_scene + "#\n";
  v.write(theirs);
  SECTION("a change that has not been noticed stops a save") {
    v.tap(save_key);
    CHECK(v.text() == theirs);
    v.tap(save_key);
    CHECK(v.text() == ours);
  }
  SECTION("a reload waits for the user") {
    v.hear("Not reloaded");
    CHECK(v.session.document.unsaved().size() == 1);
    v.tap(GENERATE(true, false) ? Key{"F5"} : undo_key);
    v.hear("Reloaded");
    CHECK(v.session.document.reading().text == theirs);
  }
}

TEST_CASE("our own save is not a reload, so undo survives it") {
  Viewer v;
  v.tap({"Tab"});
  v.tap({"="});
  v.tap(save_key);
  for (int i = 0; i < 100; ++i) {
    REQUIRE(v.session.document.poll() == Document::News::none);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  CHECK(v.session.document.undo());
}

TEST_CASE("Esc asks only about unsaved objects and lights") {
  Viewer v;
  v.tap({"W"});
  v.tap({"Tab"});
  SECTION("edits that cancel") {
    for (const char* name : {"Left", "Right", "Escape"}) v.tap({name});
  }
  SECTION("an edit") {
    for (const char* name : {"=", "Escape", "Escape"}) v.tap({name});
    CHECK(v.session.state == Session::State::running);
    v.tap({"Escape"});
    CHECK(v.session.state == Session::State::asking_to_quit);
    SECTION("saved") {
      v.tap({"Y"});
      CHECK(v.text() == replaced(small_scene, "   6 ", "   6.6 "));
    }
    SECTION("that cannot be saved") {
      std::filesystem::remove_all(v.folder);
      for (const char* name : {"Y", "Escape", "Y"}) v.tap({name});
      v.hear("Cannot write");
      CHECK(v.session.state == Session::State::running);
      for (const char* name : {"Escape", "N"}) v.tap({name});
      v.hear("Not saved: line 6:   sp   0,0.0,0   6.6");
    }
  }
  CHECK(v.session.state == Session::State::done);
}
