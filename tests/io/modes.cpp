/// Each kind of departure from the core format, in each mode.
#include "io/fixtures.hpp"

using namespace raylane;
using namespace raylane::test;

TEST_CASE("the core format is read to the right values") {
  const Scene scene = scene_of(parse_scene(
      "# comment\n\nco 1,2,3 0,-0.5,0 4 5 6,7,8 checker:9,10,11\nA\t0.25 1,2,3\n"
      "L -1.5,2,3 1 4,5,6\nC 7,8,9 0.3,0,0.4 179\ncy 0,0,0 1,0,0 2 3 0,0,0\npl 0,1,0 0,0,-1 0,0,0",
      ReadMode::strict));
  CHECK((scene.ambient.ratio == 0.25 && scene.ambient.colour == Colour{1, 2, 3}));
  CHECK((scene.camera.position == Vec3{7, 8, 9} && scene.camera.fov == 179));
  CHECK(scene.camera.direction.x == Approx(0.6));
  CHECK(scene.camera.direction.z == Approx(0.8));
  const Light& lamp = scene.lights.at(0);
  CHECK((lamp.position == Vec3{-1.5, 2, 3} && lamp.colour == Colour{4, 5, 6} && lamp.line == 5));
  const Object& first = scene.objects.at(0);
  const Cone cone = std::get<Cone>(first.shape);
  CHECK((cone.centre == Vec3{1, 2, 3} && cone.axis == Vec3{0, -1, 0}));
  CHECK((cone.diameter == 4 && cone.height == 5 && first.line == 3));
  CHECK((first.material.colour == Colour{6, 7, 8} && first.material.checker == Colour{9, 10, 11}));
  CHECK(std::get<Cylinder>(scene.objects.at(1).shape).height == 3);
  CHECK(std::get<Plane>(scene.objects.at(2).shape).normal == Vec3{0, 0, -1});
  CHECK(scene.objects.capacity() == 3);
}

TEST_CASE("harmless spellings are silent by default, and refused by strict reading") {
  const std::string head = ambient + camera + light;
  const std::string text = GENERATE_COPY(values<std::string>({
      "A 0.2 255,255,255\r\nC 0,0,-15 0,0,1 70\r\nL 0,8,-8 0.7 255,255,255\r\n" + sphere,
      "A 0.2 255,255,255\rC 0,0,-15 0,0,1 70\rL 0,8,-8 0.7 255,255,255\rsp 0,0,0 6 255,0,0\r",
      "\xef\xbb\xbf" + smallest,
      head + " \t" + sphere,
      head + "sp 0 ,0, 0 6 255 , 0 ,\t0",
      head + "sp 0,0,0 6 255,0,0 # red, or 1,2,3",
      head + "sp 0,0,0 6 255,0,0#bump:a.xpm",
      head + "sp 0,0,0 6 255,0,0// red",
      smallest + "// comment",
      smallest + "  # comment",
      smallest + std::string("# \xff\x1b\0 sp\n", 9),
      head + "# mixed endings\r" + sphere,
      "A 0.2 255,255,255\rC 0,0,-15 0,0,1 70\r\r\nL 0,8,-8 0.7 255,255,255\r\n" + sphere,
      "a 0.2 255,255,255\nc 0,0,-15 0,0,1 70\nl 0,8,-8 0.7 255,255,255\n" + sphere,
      head + "SP 0,0,0 6 255,0,0",
      "A .2 255,255,255\n" + camera + light + sphere,
      head + "sp 0,0,0 6. 255,0,0",
      head + "sp 0,0,0 +6 255,0,0",
      head + "sp 0,0,0 60E-1 255,0,0",
      head + "sp 0,0,0 6 255.0,0,0",
      ambient + "C 0,0,-15 0,0,1 70.0\n" + light + sphere,
      ambient + camera + "L 0,8,-8 0.7\n" + sphere,
  }));
  CAPTURE(printable(text));
  for (const ReadMode mode : {ReadMode::standard, ReadMode::lenient}) {
    const LoadResult result = parse_scene(text, mode);
    CHECK(outcome(result) == smallest);
    CHECK(result.diagnostics.empty());
  }
  const LoadResult strict = parse_scene(text, ReadMode::strict);
  CHECK(!strict.scene);
  CHECK(contains(reports(strict), "loads without --strict"));
}

TEST_CASE("a camera's and a light's options are read in any order") {
  const Scene scene = scene_of(
      parse_scene(ambient + sphere +
                  "C 0,0,-15 0,0,1 70 far:9 Roll:-30 near:0.5\n"
                  "L 0,8,0 1 1,2,3 cone:10,20 spot:0,0,0.5\nL 0,8,0 1 1,2,3 spot:1,0,0\n"));
  CHECK((scene.camera.roll == -30 && scene.camera.near_clip == 0.5 && scene.camera.far_clip == 9));
  CHECK(to_line(scene.camera) == "C 0,0,-15 0,0,1 70 roll:-30 near:0.5 far:9");
  CHECK(to_line(scene.lights.at(0)) == "L 0,8,0 1 1,2,3 spot:0,0,1 cone:10,20");
  CHECK(to_line(scene.lights.at(1)) == "L 0,8,0 1 1,2,3 spot:1,0,0 cone:0,45");
  CHECK(!parse_scene(to_text(scene), ReadMode::strict).scene);
}

TEST_CASE("a camera's or a light's faulty option is an error, which lenient reading ignores") {
  const std::string view = "C 0,0,-15 0,0,1 70", lamp = "L 0,8,-8 0.7 255,255,255";
  const std::string format = "Invalid format", range = "Value out of range";
  const auto [sound, faulty, error] = GENERATE_COPY(table<std::string, std::string, std::string>({
      {view, "roll:left", format},
      {view + " roll:1", "roll:2", format},
      {view, "spot:0,1,0", format},
      {view, "near:-1", range},
      {view, "far:0", range},
      {view + " near:2", "far:2", range},
      {view + " far:2", "near:3", range},
      {lamp, "spot:0,0,0", format},
      {lamp, "spot:down", format},
      {lamp, "cone:10,20", format},
      {lamp, "cone:10", format},
      {lamp, "cone:20,10", range},
      {lamp, "cone:0,181", range},
  }));
  CAPTURE(sound, faulty);
  const std::string rest = ambient + sphere + (sound.starts_with('C') ? light : camera);
  const std::string text = rest + sound + ' ' + faulty;
  CHECK(outcome(parse_scene(text)).ends_with(error));
  const LoadResult lenient = parse_scene(text, ReadMode::lenient);
  CHECK(outcome(lenient) == outcome(parse_scene(rest + sound)));
  CHECK(lenient.diagnostics.size() == 1);
}

TEST_CASE("extensions are on by default, and refused by strict reading") {
  const std::string text =
      GENERATE("R 640 480\n" + smallest, smallest + "tr 0,0,0 1,0,0 0,1,0 1,2,3\n",
               smallest + "sp 0,0,0 1 1,2,3 reflect:0.5\n");
  CHECK(outcome(parse_scene(text)) == text);
  CHECK(!parse_scene(text, ReadMode::strict).scene);
}

TEST_CASE("dialects are errors by default, and one warning under lenient reading") {
  struct Case {
    std::string line, error, warning, read_as;
  };
  const std::string invalid = "): Invalid format", range = "): Value out of range";
  const auto [line, error, warning, read_as] = GENERATE_COPY(values<Case>({
      {"sp 0,0,0 1 1,2,3 0.5 glass", invalid, "Extra fields", "sp 0,0,0 1 1,2,3"},
      {"sp 0,0,0 1 1,2,3 x reflect:1", invalid, "Extra fields", "sp 0,0,0 1 1,2,3 reflect:1"},
      {"sp 0,0,0 1 1,2,3 checker:1,2", invalid, "Extra fields", "sp 0,0,0 1 1,2,3"},
      {"sp 0,0,0 1 1,2,3 reflect:1 reflect:0", invalid, "Extra", "sp 0,0,0 1 1,2,3 reflect:1"},
      {"sp 0,0,0 1 1,2,3 bump:a.png", invalid, "Extra fields", "sp 0,0,0 1 1,2,3"},
      {"sp 0,0,0 1 1,2,3 bump:absent.xpm", "Cannot read texture", "texture", "sp 0,0,0 1 1,2,3"},
      {"sp 0,0,0 1 gold", invalid, "grey", "sp 0,0,0 1 128,128,128"},
      {"sp 0,0,0 1 ./maps/earth.png", invalid, "grey", "sp 0,0,0 1 128,128,128"},
      {"pl 0,0,0 0,5,0 1,2,3", range, "normalised", "pl 0,0,0 0,1,0 1,2,3"},
      {"sp 0,0,0 1 300,-4,3", range, "clamped", "sp 0,0,0 1 255,0,3"},
      {"sp 0,0,0 1 0.4,1.6,3", invalid, "rounded", "sp 0,0,0 1 0,2,3"},
      {"sq 0,0,0 0,1,0 1 1,2,3", ": Unknown element type", "Unknown element", ""},
      {"co 0,0,0 0,1,0 1 1,2,3", invalid, "Unreadable", ""},
      {"sp 1e999,0,0 1 1,2,3", range, "unusable", ""},
      {"R 0 480", range, "unusable", ""},
      {"R 32768 32768", range, "unusable", ""},
      {"sp 0,0,0 0 1,2,3", range, "without size or axis", ""},
      {"cy 0,0,0 0,0,0 1 1 1,2,3", range, "without size or axis", ""},
      {"obj absent.obj 0,0,0 1 1,2,3", "Cannot read mesh", "mesh", ""},
      {"C 1,1,1 0,1,0 20", "Duplicate element", "Duplicate", ""},
      {"A 1 1,1,1", "Duplicate element", "Duplicate", ""},
  }));
  CAPTURE(line);
  const std::string text = smallest + line + '\n' + line + '\n';
  const LoadResult refused = parse_scene(text), lenient = parse_scene(text, ReadMode::lenient);
  CHECK((outcome(refused).starts_with("Error: line 5") && outcome(refused).ends_with(error)));
  CHECK(refused.diagnostics.size() == 2);
  CHECK(contains(reports(refused), "--lenient"));

  CHECK(outcome(lenient) == smallest + (read_as.empty() ? "" : read_as + '\n' + read_as + '\n'));
  REQUIRE(lenient.diagnostics.size() == 1);
  const std::string said = headline(lenient.diagnostics[0]);
  CAPTURE(said);
  CHECK((said.starts_with("Warning: line 5") && contains(said, warning) &&
         said.ends_with("(2 lines)")));
}

TEST_CASE("lenient reading needs only a camera") {
  const LoadResult bare = parse_scene("A 0.5\n" + camera, ReadMode::lenient);
  CHECK(outcome(bare) == "A 0 255,255,255\n" + camera);
  CHECK(bare.diagnostics.size() == 4);
  const std::string no_camera = ambient + light + sphere;
  CHECK(outcome(parse_scene(no_camera, ReadMode::lenient)) ==
        "Error: Missing required element: Camera");
  CHECK(!contains(reports(parse_scene(no_camera)), "--lenient"));
}

TEST_CASE("lenient reading repairs cameras and lights") {
  const auto read = [](const std::string& text) {
    return scene_of(parse_scene(text, ReadMode::lenient));
  };
  CHECK(to_line(read("C 9,0,0 0,0,0 180\n" + sphere).camera) == "C 9,0,0 -1,0,0 179");
  CHECK(to_line(read("C 0,0,0 0,0,0 0\npl 0,0,-4 0,0,1 1,1,1").camera) == "C 0,0,0 0,0,-1 1");
  CHECK(to_line(read("C 0,0,0 0,0,0 70\n" + sphere).camera) == "C 0,0,0 0,0,1 70");
  CHECK(read("C broken\n" + camera).camera.line == 2);
  CHECK(to_line(read(camera + "L 0,0,0 7 spot").lights.at(0)) == "L 0,0,0 1 255,255,255");
}

TEST_CASE("each kind of line ending counts as one line") {
  const LoadResult result = parse_scene("#\r#\r\n#\n\r\r\n\n" + smallest);
  CHECK(scene_of(result).ambient.line == 6);
}

TEST_CASE("an option may be in capitals, except under strict reading") {
  const std::string head = smallest + "sp 0,0,0 1 1,1,1 ";
  CHECK(outcome(parse_scene(head + "Checker:1,2,3")) == head + "checker:1,2,3\n");
  CHECK(!parse_scene(head + "Checker:1,2,3", ReadMode::strict).scene);
}
