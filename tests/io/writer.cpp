/// Saving a scene, and saving edits into the text that it came from.
#include <limits>

#include "io/fixtures.hpp"
#include "io/input_file.hpp"

using namespace raylane;
using namespace raylane::test;

TEST_CASE("a scene saved to another folder still finds its files") {
  const Scratch scratch;
  scratch.write("from/a.xpm", black_and_white_xpm);
  scratch.write("from/a.obj", triangle_obj);
  scratch.write("to/a.xpm", "another file of the same name");
  const std::string text = smallest + "obj a.obj 0,0,0 1 1,1,1 bump:a.xpm\n";
  const Scene scene = scene_of(load_scene(scratch.write("from/a.rt", text)));

  REQUIRE(!save_scene(scene, scratch.folder / "from/b.rt"));
  CHECK(read_file(scratch.folder / "from/b.rt") == text);
  REQUIRE(!save_scene(scene, scratch.folder / "to/b.rt"));
  CHECK(outcome(load_scene(scratch.folder / "to/b.rt")) ==
        smallest + "obj ../from/a.obj 0,0,0 1 1,1,1 bump:../from/a.xpm\n");
}

TEST_CASE("a scene that would not load is not saved") {
  const Scratch scratch;
  const fs::path file = scratch.write("a.rt", "old");
  Scene scene = scene_of(parse_scene(smallest));
  std::string cause;
  SECTION("a value that the format lacks") {
    scene.objects[0].shape = Sphere{{std::numeric_limits<double>::quiet_NaN(), 0, 0}, 1};
    cause = "line 4 (sp): Invalid format";
  }
  SECTION("no light") {
    scene.lights.clear();
    cause = "Missing required element: Light";
  }
  SECTION("a mesh built in code") {
    scene.objects[0].shape = Mesh{std::make_shared<MeshData>()};
    cause = "has no file";
  }
  SECTION("a path with a line break") {
    scratch.write("my\nmaps/a.xpm", black_and_white_xpm);
    scene = scene_of(
        load_scene(scratch.write("my\nmaps/a.rt", smallest + "sp 0,0,0 1 1,1,1 bump:a.xpm")));
    cause = "has a line break";
  }
  const auto fault = save_scene(scene, file);
  REQUIRE(fault);
  CHECK(contains(headline(*fault), cause));
  CHECK(read_file(file) == "old");
}

TEST_CASE("edits change only the numbers that differ") {
  const std::string head =
      "\xef\xbb\xbf# Keep me\r\na .2 255,255,255\r\nC 0,0,-15 0,1,1 70\r\n\r\n";
  const std::string text =
      head +
      "l 0,8,-8 .7 // lamp\r\n\tSP  0.0 , 1.50,+2   6e0 255,0,0 Reflect:.5 checker:1,2,3  # ball";
  const Scene before = scene_of(parse_scene(text));
  Scene after = before;
  const auto expect = [&](std::string_view old_part, std::string_view new_part) {
    std::string wanted = text;
    wanted.replace(wanted.find(old_part), old_part.size(), new_part);
    CHECK(rewrite(text, before, after) == wanted);
  };
  Object& ball = after.objects[0];
  SECTION("nothing") { expect("", ""); }
  SECTION("one coordinate") {
    std::get<Sphere>(ball.shape).centre.y = -3.25;
    expect("1.50", "-3.25");
  }
  SECTION("a direction that was not of unit length") {
    after.camera.direction = {after.camera.direction.y, 0, after.camera.direction.z};
    expect("0,1,1", "0.7071067811865475,0,0.7071067811865475");
  }
  SECTION("a colour that was left out") {
    after.lights[0].colour = {1, 2, 3};
    expect(".7 //", ".7 1,2,3 //");
  }
  SECTION("options") {
    ball.material.reflect = 0;
    ball.material.checker = Colour{4, 5, 6};
    expect(" Reflect:.5 checker:1,2,3", " checker:4,5,6");
  }
  SECTION("the kind of shape") {
    ball = {Plane{}, {}, ball.line};
    expect("SP  0.0 , 1.50,+2   6e0 255,0,0 Reflect:.5 checker:1,2,3",
           "pl 0,0,0 0,1,0 255,255,255");
  }
  SECTION("another text") {
    ball.material.reflect = 1;
    CHECK_THROWS(rewrite(head, before, after));
  }
}

TEST_CASE("edits keep what lenient reading ignored") {
  const std::string text = camera + "sq 1\nsp 0,0,0 1 gold shiny=1";
  const Scene before = scene_of(parse_scene(text, ReadMode::lenient));
  Scene after = before;
  std::get<Sphere>(after.objects[0].shape).diameter = 2;
  after.ambient.ratio = 1;
  CHECK(rewrite(text, before, after) ==
        camera + "sq 1\nsp 0,0,0 2 gold shiny=1\nA 1 255,255,255\n");
}
