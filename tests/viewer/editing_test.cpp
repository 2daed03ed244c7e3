#include <bit>
#include <random>

#include "core/camera.hpp"
#include "core/mesh_instances.hpp"
#include "core/shapes.hpp"
#include "io/rt/elements.hpp"
#include "io/rt/writer.hpp"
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
  CHECK_FALSE(v.session.selection());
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
  CHECK(v.session.selection() == 1);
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
      if constexpr (F::role == Role::position) value = {++seed, seed * seed, -seed};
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
    CHECK(before == away(turned(item, {0, 0, 1}, 90), {-point.y, point.x, point.z}));
  });
}

TEST_CASE("a mesh turns about the world's axes, and about its middle if its origin is far") {
  const Vec3 far = GENERATE(Vec3{}, Vec3{5e5, 0, 4e6});
  const auto data = std::make_shared<MeshData>(
      MeshData{.vertices = {far + Vec3{-1, -1, 0}, far + Vec3{1, -1, 0}, far + Vec3{0, 1, 0}},
               .faces = {{0, 1, 2}}});
  const auto mesh = [](const Item& item) { return std::get<Mesh>(std::get<Object>(item).shape); };
  Item item = Object{Mesh{data}};
  for (int i = 0; i < 7; ++i) item = turned(item, {0, 1, 0}, 15);
  CHECK(mesh(item).turn == Vec3{0, 105, 0});

  std::mt19937 random(1);
  for (int i = 0; i < 200; ++i) {
    const int about = int(random() % 3);
    const Vec3 axis{double(about == 0), double(about == 1), double(about == 2)};
    const double degrees = 15.0 * double(random() % 24);
    const Affine wanted = placement_of({nullptr, {}, 1, axis * degrees}) * placement_of(mesh(item));
    item = turned(item, axis, degrees);
    const Affine got = placement_of(mesh(item));
    REQUIRE(length(got.rows.x - wanted.rows.x) + length(got.rows.y - wanted.rows.y) < 2e-4);
    REQUIRE(length(got(far) - far) < 0.01);
  }
  CHECK(length(placement_of(mesh(resized(item, 0, 3)))(far) - far) < 0.01);
}

TEST_CASE("what is added rests on the surface under the pointer") {
  Viewer v;
  v.trace();
  v.controls.pointer_moved({130, 90});
  const std::string key = GENERATE("1", "2", "3", "4", "5", "6");
  v.tap({key});
  const Item item = v.session.document.draft()->item(v.session.selection().value());
  const raster::Point seen = v.session.projection().point(pivot(item)).value();
  CHECK(std::hypot(seen.x - 130, seen.y - 90) < 5);
  if (key <= "3") CHECK(pivot(item).y + own_bounds(item).low.y == Approx(-3).margin(0.02));
  CHECK(pivot(item).y > -3);

  v.trace();
  v.click({150, 5});
  v.click(seen);
  CHECK(v.session.selected_line == "added: " + line_of(item));
  v.tap(save_key);
  CHECK(v.text() == small_scene + line_of(item) + "\n");
  CHECK(load_scene(v.file).scene);
  v.tap(undo_key);
  v.tap(save_key);
  CHECK(v.text() == small_scene);
}

TEST_CASE("duplicating and deleting keep the comments and the line endings") {
  const std::string head = "A 0.2 9,9,9\r\nC 0,0,-15 0,0,1 70\r\nL 0,5,0 1 9,9,9\r\n";
  const std::string text = "\xef\xbb\xbfsp 0,0,0 6 9,9,9 # ball\r\n" + head +
                           "  sp 6,0,0 2 1,2,3\r\n// end\r\npl 0,-3,0 0,1,0 9,9,9";
  Viewer v(text);
  for (const char* name : {"Tab", "Delete"}) v.tap({name});
  v.trace();
  v.click({34, 50});
  CHECK(v.session.selected_line.starts_with("5:"));
  v.tap({.name = "D", .ctrl = true});
  v.click({34, 50});
  v.tap({"Delete"});
  v.tap(save_key);
  CHECK(v.text() == "\xef\xbb\xbf# ball\r\n" + head +
                        "// end\r\npl 0,-3,0 0,1,0 9,9,9\r\nsp 4,0,0 2 1,2,3\r\n");
  for (int i = 0; i < 3; ++i) v.tap(undo_key);
  v.tap(save_key);
  CHECK(v.text() == text);
}

TEST_CASE("the last light and the last object stay, so that the file loads") {
  Viewer v;
  for (int i = 0; i < 8; ++i) v.tap({"Tab"}), v.tap({"Delete"});
  for (int i = 0; i < 300; ++i) v.tap({"6"});
  v.tap(save_key);
  const Scene scene = load_scene(v.file).scene.value();
  CHECK(scene.objects.size() == 1);
  CHECK(scene.lights.size() == MAX_LIGHTS);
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
  CHECK(v.session.document.draft()->end() == 4);
  std::filesystem::remove(v.file);
  v.hear("Error: ");
  std::ofstream(v.file) << small_scene << "sp 0,0,0 1 9,9,9\n";
  v.hear("Reloaded");
  CHECK(v.session.document.draft()->end() == 5);
  CHECK_FALSE(v.session.document.held());
  CHECK(v.session.camera().position == position);
}

TEST_CASE("edits here and in an editor are both kept, and so is undo") {
  Viewer v;
  for (const char* name : {"Tab", "Tab", "Z", "Tab", "Delete", "1"}) v.tap({name});
  const std::string added = v.session.selected_line.substr(7) + "\n";
  if (GENERATE(false, true)) v.tap(save_key);
  for (const char* name : {"Tab", "="}) v.tap({name});

  const auto in_editor = [](const std::string& text) {
    return "sp 9,9,9 1 9,9,9\n" + replaced(replaced(text, "0.70", "0.5"), "255,0,0", "0,0,255");
  };
  v.write(in_editor(v.text()));
  if (GENERATE(false, true)) v.hear("Reloaded scene.rt, and kept");
  v.tap(save_key);
  std::string ours = replaced(small_scene, "   6 ", "   6.6 ");
  ours = replaced(replaced(ours, "0,1,0 2 4", "-0.258819,0.965926,0 2 4"),
                  "pl 0,-3,0 0,1,0 200,200,200\n", added);
  CHECK(v.text() == in_editor(ours));
  CHECK(v.session.selected_line == "7:   sp   0,0.0,0   6.6   0,0,255  # the ball");

  for (int i = 0; i < 4; ++i) REQUIRE(v.session.document.undo());
  v.tap(save_key);
  CHECK(v.text() == in_editor(small_scene));
}

TEST_CASE("neither side of a clash is lost without a word") {
  Viewer v;
  for (const char* name : {"Tab", "="}) v.tap({name});
  const std::string theirs = replaced(small_scene, "   6 ", "   7 ") + "#\n";
  v.write(theirs);
  SECTION("a save stops once, and then overwrites that line alone") {
    v.tap(save_key);
    CHECK(v.text() == theirs);
    v.tap(save_key);
    CHECK(v.text() == replaced(theirs, "   7 ", "   6.6 "));
  }
  SECTION("if the editor's line cannot be told, it stays too") {
    v.write(theirs + "sp 1,1,1 1 1,1,1\n");
    v.tap(save_key);
    v.tap(save_key);
    CHECK(v.text() == theirs + "sp 1,1,1 1 1,1,1\nsp 0,0,0 6.6 255,0,0\n");
  }
  SECTION("a reload waits for the user") {
    v.hear("Not reloaded");
    CHECK(v.session.document.unsaved().size() == 1);
    v.tap(GENERATE(true, false) ? Key{"F5"} : undo_key);
    v.hear("Reloaded");
    CHECK(v.session.document.reading().text == theirs);
  }
}

TEST_CASE("a reload keeps a mesh whose file is unchanged, and with it its tree") {
  const SceneFile folder("");
  const std::string face = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
  std::ofstream(folder.folder / "face.obj") << face;
  Viewer v("obj face.obj 0,0,0 1 9,9,9\n" + small_scene);
  const auto data = [&] {
    return std::get<Mesh>(v.session.document.draft()->base->objects[0].shape).data;
  };
  const auto first = data();
  v.write(v.text() + "#\n");
  v.hear("Reloaded");
  CHECK(data() == first);
  std::ofstream(folder.folder / "face.obj") << face << "f 3 2 1\n";
  v.write(v.text() + "#\n");
  v.hear("Reloaded");
  CHECK(data()->faces.size() == 2);
}

TEST_CASE("a dropped scene opens, but not over unsaved edits or if it is broken") {
  Viewer v;
  std::ofstream(v.folder / "other.rt") << replaced(small_scene, "0,0,-15", "0,0,-9");
  std::ofstream(v.folder / "broken.rt") << "sp\n";
  for (const char* name : {"Tab", "="}) v.tap({name});
  v.drop(v.folder / "broken.rt");
  REQUIRE(v.session.state == Session::State::asking);
  v.tap({"N"});
  v.hear("Error: line 1");
  CHECK(v.session.title() == "*scene.rt - raylane");

  v.drop(v.folder / "other.rt");
  v.tap({"Y"});
  CHECK(v.text() == replaced(small_scene, "   6 ", "   6.6 "));
  if (GENERATE(false, true)) {
    v.hear("Opened");
    CHECK(v.session.camera().position.z == -9);
  } else {
    v.tap({"Escape"});
    CHECK_FALSE(v.session.opening);
    CHECK(v.session.title() == "scene.rt - raylane");
  }
  CHECK(v.session.state == Session::State::running);
}

TEST_CASE("saving a model writes a scene that refers to it") {
  Viewer v;
  const std::filesystem::path model = GENERATE("square.obj", "my models/Square #1.OBJ");
  std::filesystem::create_directory("my models");
  std::ofstream(model) << square_of(1);
  v.drop(v.folder / model);
  for (const Key& key : {Key{"Tab"}, {"Y"}, {"D", false, true}, save_key}) v.tap(key);
  CHECK(read_file(model) == square_of(1));
  const std::string name = model.stem().string() + "-1.rt";
  REQUIRE(v.session.title() == name + " - raylane");

  const Scene saved = load_scene(name).scene.value();
  CHECK(to_text(saved) == to_text(v.session.document.draft()->scene()));
  REQUIRE(saved.objects.size() == 2);
  for (const Object& object : saved.objects) {
    CHECK(std::get<Mesh>(object.shape).data->path == model);
    CHECK(std::get<Mesh>(object.shape).turn == Vec3{0, 15, 0});
    CHECK(object.material.from_file);
  }
  for (const Key& key : {undo_key, save_key}) v.tap(key);
  CHECK(load_scene(name).scene.value().objects.size() == 1);
}

TEST_CASE("saving keeps a light's cone, and a camera's roll and planes until it moves") {
  const std::string options = " roll:30 near:1 far:99";
  const std::string text = replaced(replaced(small_scene, "0,0,1 70", "0,0,1 70" + options),
                                    "0.70 255,255,255", "0.70 255,255,255 spot:0,-1,0 cone:5,25");
  const Key save_camera{.name = "S", .shift = true, .ctrl = true};
  Viewer v(text);
  for (const Key& key : {Key{.name = "Tab", .shift = true}, {"Up"}, {"]"}, save_camera}) v.tap(key);
  CHECK(v.text() == replaced(replaced(text, "L 0,5,0", "L 0,5.2,0"), "1 70", "1 75"));
  for (const Key& key : {Key{"F"}, save_camera}) v.tap(key);
  CHECK(v.text().find("0,0,1 75\n") != std::string::npos);
}

TEST_CASE("saving a camera that looks almost straight down does not turn its picture") {
  const Camera camera{.direction = {1e-9, -1, 0}, .roll = 90};
  const Camera saved = tidied(camera, 1);
  CHECK(length(CameraAxes(saved.direction, saved.roll).up -
               CameraAxes(camera.direction, camera.roll).up) < 1e-6);
}

TEST_CASE("a click goes through the back of a one-sided face") {
  const SceneFile folder("");
  // One triangle around the origin. It faces +z, and so away from the camera.
  std::ofstream("face.bin", std::ios::binary)
      .write(std::bit_cast<std::array<char, 36>>(std::array<float, 9>{-1, -1, 0, 1, -1, 0, 0, 1, 0})
                 .data(),
             36);
  std::ofstream("face.gltf") << R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}], "materials": [{}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "buffers": [{"uri": "face.bin", "byteLength": 36}]})";
  const bool is_turned = GENERATE(false, true);
  Viewer v(small_scene + "obj face.gltf 0,0,-9 1 -" + (is_turned ? " turn:0,180,0" : ""));
  v.trace();
  CHECK(v.session.pick({80, 50})->point.z == Approx(is_turned ? -9 : -3).margin(0.01));
}

TEST_CASE("a model is placed under the pointer, and named from the scene's folder") {
  Viewer v;
  std::filesystem::create_directory("models");
  std::filesystem::current_path("models");
  std::ofstream("a square.obj") << square_of(1);
  v.trace();
  v.controls.pointer_moved({130, 80});
  v.drop("a square.obj", true);
  v.trace();
  v.click({150, 5});
  v.click({130, 80});
  CHECK(v.session.selected_line.starts_with("added: obj \"models/a square.obj\" "));
  v.tap(save_key);
  CHECK(v.text().starts_with(small_scene));
  CHECK(load_scene(v.file).scene.value().objects.size() == 4);
  for (const Key& key : {undo_key, save_key}) v.tap(key);
  CHECK(v.text() == small_scene);
}

TEST_CASE("what the command line changes in reading is not written to the file") {
  Viewer v(small_scene, {.camera = Camera{{1, 2, -9}, {0, 0, 1}, 50}, .cylinders = Anchor::base});
  CHECK(v.session.camera().fov == 50);
  for (const Key& key : {Key{"Tab"}, {"Tab"}, {"Up"}, save_key}) v.tap(key);
  const std::string edited = replaced(small_scene, "cy 6,0,0", "cy 6,0.2,0");
  CHECK(v.text() == edited);
  v.tap({.name = "S", .shift = true, .ctrl = true});
  CHECK(v.text() == replaced(edited, "0,0,-15 0,0,1 70", "1,2,-9 0,0,1 50"));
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
    CHECK(v.session.state == Session::State::asking);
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
