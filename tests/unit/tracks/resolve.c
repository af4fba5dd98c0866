#include "server/store/store.h"
#include "tests/unit/tracks/imports.h"

#define CLUB_FILE "deploy/tracks/club.csv"

static store *open_store(void)
{
    char why[256];
    store *db = store_open(STORE_IN_MEMORY, STORE_OWN, why, sizeof why);
    ck_assert_ptr_nonnull(db);
    return db;
}

static void resolve(store *db, const char *word, const import_options *options, import_track *out)
{
    char why[256] = "";
    ck_assert_msg(import_resolve(db, word, options, out, why, sizeof why), "%s", why);
}

/* As after an upgrade: the store holds another fit of the same points than today's. */
START_TEST(points_that_were_fitted_before_keep_their_course)
{
    store *db = open_store();
    char why[256];
    uint8_t source_digest[COURSE_DIGEST_BYTES];
    import_source *source = import_read_file(test_source_path(CLUB_FILE), NULL, why, sizeof why);
    import_source_digest(source, source_digest);
    import_source_free(source);
    import_track old, track;
    ck_assert(import_shipped("eight", &old));
    store_course stored = {.name = "old", .bytes = old.wire, .byte_count = old.wire_bytes};
    memcpy(stored.digest, old.digest, sizeof stored.digest);
    ck_assert(store_add_track(db, &stored, source_digest));

    resolve(db, test_source_path(CLUB_FILE), &(import_options){.name = "renamed"}, &track);
    ck_assert_str_eq(track.name, "renamed");
    ck_assert_mem_eq(track.digest, old.digest, COURSE_DIGEST_BYTES);
    resolve(db, test_source_path(CLUB_FILE), &(import_options){.width_m = 9}, &track);
    ck_assert_str_eq(track.name, "club");
    ck_assert_mem_ne(track.digest, old.digest, COURSE_DIGEST_BYTES);
    store_close(db);
}
END_TEST

START_TEST(a_file_once_used_is_found_by_name)
{
    store *db = open_store();
    import_track added, found;
    resolve(db, test_source_path(CLUB_FILE), &(import_options){.name = "Home", .start_m = 50},
            &added);
    resolve(db, "home", NULL, &found);
    ck_assert_str_eq(found.name, "Home");
    ck_assert_uint_eq(found.wire_bytes, added.wire_bytes);
    ck_assert_mem_eq(found.wire, added.wire, added.wire_bytes);

    char why[256];
    ck_assert(!import_resolve(db, "away", NULL, &found, why, sizeof why));
    ck_assert_str_eq(why, "away: no such track or file; the shipped tracks are club, airfield, "
                          "highlands, eight");
    store_close(db);
}
END_TEST

START_TEST(reshaping_a_named_track_makes_another_and_leaves_it_alone)
{
    store *db = open_store();
    const import_options reversed = {.direction = IMPORT_REVERSED};
    import_track shipped, first, second;
    ck_assert(import_shipped("CLUB", &shipped));
    resolve(db, "club", &reversed, &first);
    resolve(db, "club", &reversed, &second);
    ck_assert_str_eq(first.name, "club-reverse");
    ck_assert_mem_eq(first.digest, second.digest, COURSE_DIGEST_BYTES);
    test_course *made = test_course_from_wire(first.wire, first.wire_bytes);
    ck_assert_int_eq(turns_of(made), -1);
    test_course_free(made);
    resolve(db, "club", NULL, &second);
    ck_assert_mem_eq(second.digest, shipped.digest, COURSE_DIGEST_BYTES);
    store_close(db);
}
END_TEST

START_TEST(scenery_goes_with_the_name_and_changes_no_course)
{
    store *db = open_store();
    import_track plain, town, found;
    const import_options in_town = {.name = "Town", .has_scenery = true, .scenery = SCENERY_CITY};
    resolve(db, test_source_path(CLUB_FILE), NULL, &plain);
    resolve(db, test_source_path(CLUB_FILE), &in_town, &town);
    ck_assert_mem_eq(town.digest, plain.digest, COURSE_DIGEST_BYTES);
    resolve(db, "town", &(import_options){0}, &found);
    ck_assert_int_eq(found.scenery, SCENERY_CITY);
    resolve(db, "town", &(import_options){.direction = IMPORT_REVERSED}, &found);
    ck_assert_int_eq(found.scenery, SCENERY_CITY);
    resolve(db, "club", NULL, &found);
    ck_assert_int_eq(found.scenery, SCENERY_COUNTRY);
    resolve(db, "town", &(import_options){.has_scenery = true, .scenery = SCENERY_DESERT}, &found);
    resolve(db, "town", NULL, &found);
    ck_assert_int_eq(found.scenery, SCENERY_DESERT);
    ck_assert_mem_eq(found.digest, plain.digest, COURSE_DIGEST_BYTES);
    store_close(db);
}
END_TEST

SUITE(resolve, scenery_goes_with_the_name_and_changes_no_course,
      points_that_were_fitted_before_keep_their_course, a_file_once_used_is_found_by_name,
      reshaping_a_named_track_makes_another_and_leaves_it_alone)
