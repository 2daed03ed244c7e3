#include "app/viewer/rebase.hpp"

#include <set>
#include <utility>

namespace raylane::viewer {
namespace {

using Twins = std::map<std::string, std::vector<ItemId>>;

/// The draft's items that have each of these placements, in the order of the file.
Twins twins_in(const Draft& draft, const std::vector<Item>& wanted) {
  Twins twins;
  std::set<std::array<double, 3>> places;  // Spares spelling out a large scene.
  const auto place_of = [](const Item& item) {
    const Vec3 at = mean_position(item);
    return std::array{at.x, at.y, at.z};
  };
  for (const Item& item : wanted) places.insert(place_of(item));
  for (ItemId id = 0, end = wanted.empty() ? 0 : draft.end(); id < end; ++id) {
    const auto item = draft.find(id);
    if (item && places.contains(place_of(*item))) twins[placement(*item)].push_back(id);
  }
  return twins;
}

/// What `placement` leaves out.
std::string looks(const Item& item) {
  if (const auto* object = std::get_if<Object>(&item))
    return line_of(Object{Sphere{}, object->material});
  const auto& light = std::get<Light>(item);
  return line_of(Light{.colour = light.colour, .spot = light.spot});
}

}  // namespace

Rebase::Rebase(const Draft& saved, std::shared_ptr<const Scene> newer,
               const std::vector<ItemId>& ids)
    : saved_(saved), newer_{std::move(newer)}, next_added_(newer_.first_added()) {
  std::vector<Item> wanted;
  for (const ItemId id : ids) {
    if (const auto item = saved.find(id)) wanted.push_back(*item);
  }
  Twins before = twins_in(saved_, wanted), after = twins_in(newer_, wanted);
  // Items in one place, as a copy and its original may be, are paired first by their looks.
  for (const bool by_looks : {true, false}) {
    for (auto& [key, olds] : before) {
      std::vector<ItemId>& news = after[key];
      if (!by_looks && news.size() < olds.size()) continue;  // It is unknown which has gone.
      std::erase_if(olds, [&](ItemId id) {
        const auto twin = std::ranges::find_if(news, [&](ItemId other) {
          return !by_looks || looks(saved_.item(id)) == looks(newer_.item(other));
        });
        if (twin == news.end()) return false;
        new_ids_[id] = *twin;
        news.erase(twin);
        return true;
      });
    }
  }
  for (const ItemId id : ids) {
    if (!saved.find(id)) new_ids_[id] = next_added_++;
  }
}

void Rebase::insist(ItemId id) {
  const Item item = saved_.item(id);
  const bool is_light = std::holds_alternative<Light>(item);
  const auto is_peer = [&](const Draft& draft, ItemId other) {
    const auto peer = draft.find(other);
    return peer && std::holds_alternative<Light>(*peer) == is_light;
  };
  std::size_t rank = 0, count = 0;
  for (ItemId other = 0; other < saved_.end(); ++other) {
    if (other == id) rank = count;
    count += is_peer(saved_, other);
  }
  // The editor's version is the new item of the same kind that stands where this one stood.
  const Scene& scene = *newer_.base;
  if (count == (is_light ? scene.lights.size() : scene.objects.size())) {
    const ItemId rival = rank + (is_light ? scene.objects.size() : 0);
    const Item theirs = newer_.item(rival);
    if (same_kind(item, theirs) && !twins_in(saved_, {theirs}).contains(placement(theirs))) {
      new_ids_[id] = rival;
      return;
    }
  }
  new_ids_[id] = next_added_++;
}

std::optional<ItemId> Rebase::new_id(ItemId id) const {
  return clashes(id) ? std::nullopt : std::optional(new_ids_.at(id));
}

Draft Rebase::operator()(const Draft& draft) const {
  Draft result = newer_;
  for (const ItemId id : differences(draft, saved_)) {
    if (clashes(id)) continue;
    const auto ours = draft.find(id), theirs = newer_.original(new_ids_.at(id));
    result.edits[new_ids_.at(id)] = ours && theirs ? placed_as(*theirs, *ours) : ours;
  }
  return result;
}

}  // namespace raylane::viewer
