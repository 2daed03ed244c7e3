#include "study/json.hpp"

#include <nlohmann/json.hpp>

#include "io/report.hpp"
#include "study/built_in.hpp"
#include "study/findings.hpp"
#include "study/machine.hpp"
#include "study/utilisation.hpp"

namespace raylane::study {
namespace {

using Json = nlohmann::ordered_json;

Json json(std::optional<double> value) { return value ? Json(*value) : Json(); }
Json json(Size size) { return {{"width", size.width}, {"height", size.height}}; }
Json json(const Spread& s) { return {{"median", s.median}, {"low", s.low}, {"high", s.high}}; }
Json json(Traversal traversal) { return traversal_names[std::size_t(traversal)]; }

Json json(const LaneCount& lanes) {
  return {{"calls", lanes.calls},
          {"active", lanes.active},
          {"total", lanes.total},
          {"utilisation", json(utilisation(lanes))}};
}

Json json(const KindCounters& kind, std::uint64_t rays) {
  const auto per_ray = [&](Stage stage) {
    return rays == 0 ? Json() : Json(double(kind.by_stage[std::size_t(stage)].active) / rays);
  };
  Json out{{"rays", rays},
           {"box_tests_per_ray", per_ray(Stage::box)},
           {"primitive_tests_per_ray", per_ray(Stage::primitive)},
           {"cull_tests_per_ray", per_ray(Stage::cull)}};
  for (std::size_t i = 0; i < stages; ++i) {
    out["by_stage"][stage_names[i].key] = json(kind.by_stage[i]);
  }
  for (std::size_t i = 0; i < Types::size; ++i) {
    out["by_type"][Types::names[i]] = json(kind.by_type[i]);
  }
  for (std::size_t i = std::size_t(Traversal::tiles); i < traversal_names.size(); ++i) {
    out["by_traversal"][traversal_names[i]] = kind.by_traversal[i];
  }
  return out;
}

Json json(const Rung& rung) {
  return {{"key", rung.key},
          {"name", rung.name},
          {"backend", rung.options.backend},
          {"traversal", json(rung.options.traversal)},
          {"threads", rung.options.threads},
          {"size", json(rung.options.size)},
          {"runs", rung.runs},
          {"rays_per_second", json(rung.rays_per_second)},
          {"differing_pixels", rung.differing_pixels},
          {"agrees", rung.agrees()}};
}

Json json(const Coherence& c) {
  return {{"rays", kind_names[std::size_t(c.kind)]},
          {"traversal", json(c.traversal)},
          {"size", json(c.size)},
          {"rays_per_second", json(c.rays_per_second)},
          {"utilisation", json(c.utilisation)}};
}

Json json(const FrameTime& time) {
  Json out{{"size", json(time.size)}};
  for (std::size_t i = 0; i < steps; ++i) {
    out["steps"].push_back({{"key", step_names[i].key},
                            {"name", step_names[i].words},
                            {"seconds", json(time.step_seconds[i])},
                            {"share", time.share(Step(i))}});
  }
  return out;
}

Json json(const Scaling& scaling) {
  return {{"threads", scaling.threads}, {"rays_per_second", json(scaling.rays_per_second)}};
}

Json json(const Map& m) {
  return {{"key", m.heat.key},     {"name", m.heat.title}, {"unit", m.heat.unit},
          {"size", json(m.size)},  {"mean", m.mean},       {"peak", m.peak},
          {"scale_top", m.map.top}};
}

Json json(const BvhShape& bvh) {
  return {{"fan", bvh::fan},
          {"nodes", bvh.nodes},
          {"children", bvh.children},
          {"node_bytes", bvh.node_bytes},
          {"leaf_bytes", bvh.leaf_bytes},
          {"leaves_by_depth", bvh.leaves_by_depth},
          {"leaves_by_count", bvh.leaves_by_count}};
}

template <class T>
Json json(const std::vector<T>& items) {
  Json out = Json::array();
  for (const T& item : items) out.push_back(json(item));
  return out;
}

}  // namespace

std::string to_json(const Figures& f) {
  const RenderOptions& options = f.frame.options;
  Json out{
      {"version", 1},
      {"scene", {{"name", printable(f.scene_name)}, {"objects", f.objects}, {"lights", f.lights}}},
      {"machine",
       {{"processor", printable(processor_name())},
        {"compiler", built_in::compiler},
        {"flags", built_in::flags},
        {"raylane", version()}}},
      {"frame",
       {{"size", json(options.size)},
        {"samples", options.samples},
        {"ao_rays", options.ao_rays},
        {"backend", options.backend},
        {"lanes", f.frame.lanes},
        {"traversal", json(options.traversal)},
        {"threads", options.threads}}},
      {"findings", findings(f)}};
  for (std::size_t i = 0; i < Types::size; ++i) {
    out["scene"]["primitives"][Types::names[i]] = f.bvh.primitives_by_type[i];
  }
  out["frame"]["utilisation"] = json(utilisation(f.frame.counters));
  for (std::size_t k = 0; k < ray_kinds; ++k) {
    out["lane_utilisation"][kind_names[k]] = json(utilisation(f.frame.counters, RayKind(k)));
    out["counters"][kind_names[k]] = json(f.frame.counters[k], rays_of(f.frame.rays, k));
  }
  out["ladder"] = json(f.ladder);
  out["heat_maps"] = json(f.maps);
  out["coherence"] = json(f.coherence);
  out["frame_time"] = json(f.time);
  out["thread_scaling"] = json(f.scaling);
  out["bvh"] = json(f.bvh);
  out["bvh"]["build_seconds"] = f.build_seconds;
  return out.dump(2) + '\n';
}

}  // namespace raylane::study
