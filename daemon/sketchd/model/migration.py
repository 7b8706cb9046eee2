"""Older manifests, as the newest format would have them."""

from typing import Any

# Version 1 named no feature blocks: its networks always read these.
_PAIR_BLOCKS = "unit", "place", "partner", "pair", "units-between"
_UNIT_BLOCKS = "traits", "neighbours"
_GROUP_BLOCKS = "proposal", "cohesion", "roles", "pauses", "places"


def from_version_1(manifest: dict[str, Any]) -> dict[str, Any]:
    """There the grouping rule also named the context networks, and called affinities links."""
    recipe = manifest["recipe"]
    rule = dict(recipe["validity"])
    if rule["rule"] != "grouping":
        return manifest
    context = {
        "affinities": {"name": rule.pop("links"), "blocks": _PAIR_BLOCKS},
        "roles": {"name": rule.pop("roles"), "blocks": _UNIT_BLOCKS},
    }
    return manifest | {"recipe": recipe | {"validity": rule | {"blocks": _GROUP_BLOCKS}, "context": context}}
