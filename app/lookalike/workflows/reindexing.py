"""The worker's part in keeping snapshots fresh, and in putting a chosen version live."""

from lookalike import store
from lookalike.features import FEATURES
from lookalike.store.database import Record
from lookalike.store.metrics import UNTRAINED
from lookalike.store.places import Status as PlaceStatus
from lookalike.workflows import serving
from lookalike.workflows.installation import Installation
from lookalike.workflows.serving import Recipe

# Pictures newer than the snapshot are searched exactly, and read from the database at each start.
STALE_AFTER = 1000
# While more keep coming, it waits for this part of the collection, which bounds the total work.
_SHARE_WHILE_BUSY = 1 / 25


def owed(installation: Installation) -> int:
    """Snapshots to build, and 1 if all that is left is to put a version live."""
    with installation.database.read() as connection:
        waiting = store.state.get(connection).outgoing_metric is not None
    return len(_stale(installation)) or int(waiting)


def take_step(installation: Installation) -> bool:
    """Says if there was anything to do."""
    if most_urgent := next(iter(_stale(installation).items()), None):
        installation.snapshots.renew(*most_urgent)
    return _go_live(installation) or bool(most_urgent)


def check_files(installation: Installation) -> None:
    installation.snapshots.verify_all()
    installation.snapshots.tidy()


def prepare_feature(installation: Installation, feature: Record) -> None:
    """Build the snapshot that searches will need the moment a feature enters service."""
    recipe = Recipe(UNTRAINED, ((feature.name, feature.filling_version),))
    with installation.database.read() as connection:
        strongest = max(FEATURES[name].strength for name in serving.serving_features(connection))
        is_needed = serving.needs_snapshot(connection, recipe)
    if is_needed and FEATURES[feature.name].strength >= strongest:
        installation.snapshots.renew(recipe, None)


def _stale(installation: Installation) -> dict[Recipe, Record | None]:
    """The recipes that need a new snapshot, each with its old one."""
    with installation.database.read() as connection:
        if not (store.snapshots.every(connection) or serving.has_many_pictures(connection)):
            return {}
        recipes = serving.needed_recipes(connection)
    found = {recipe: installation.snapshots.find(recipe) for recipe in recipes}
    return {recipe: old for recipe, old in found.items() if _is_stale(installation, recipe, old)}


def _is_stale(installation: Installation, recipe: Recipe, snapshot: Record | None) -> bool:
    with installation.database.read() as connection:
        if snapshot is None:
            return serving.needs_snapshot(connection, recipe)
        most = max(STALE_AFTER, int(_SHARE_WHILE_BUSY * store.pictures.last_id(connection)))
        changed = store.pictures.count_changed(connection, snapshot.change, most + 1)
        if changed <= STALE_AFTER or changed > most:
            return changed > most
        more_are_coming = store.places.with_status(connection, PlaceStatus.PENDING, limit=1) or any(
            store.vectors.lacking(connection, store.features.get(connection, name), 1)
            for name in recipe.features
        )
        return not more_are_coming


def _go_live(installation: Installation) -> bool:
    with installation.database.read() as connection:
        features = serving.serving_features(connection)
        if (version := serving.incoming_version(connection, features)) is None:
            return False
        recipe = serving.recipe_of(connection, version, features)
        is_needed = serving.needs_snapshot(connection, recipe)
    if is_needed and not installation.snapshots.find(recipe):
        return False
    with installation.database.write() as connection:
        # Another may have been chosen meanwhile.
        if serving.incoming_version(connection, features) == version:
            store.state.set_values(connection, outgoing_metric=None)
            store.state.next_change(connection)
    installation.snapshots.tidy()
    return True
