#include "server/proofs/export.h"

#include "common/math/bits.h"
#include "common/track/digest.h"
#include "common/track/scenery.h"
#include "server/core/base/names.h"
#include "server/proofs/description.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TRAILER_BYTES (RECORDING_KEY_BYTES + RECORDING_SIGNATURE_BYTES)

static bool refuse(const char **why, const char *cause)
{
    *why = cause;
    return false;
}

/* Builds the file, and leaves room at its end for the key and the signature. */
static bool assemble(const Chicane__Recording *about, ProtobufCBinaryData course_part,
                     ProtobufCBinaryData body, export_file *file, const char **why)
{
    if (body.len > RECORDING_MAX_BODY_BYTES)
        return refuse(why, "its replay is larger than the 512 MB that a file may hold");
    size_t about_bytes = chicane__recording__get_packed_size(about);
    if (about_bytes > RECORDING_MAX_ABOUT_BYTES)
        return refuse(why, "it has more void laps than a file can list");
    file->size = RECORDING_HEADER_BYTES + about_bytes + course_part.len + body.len + TRAILER_BYTES;
    file->bytes = malloc(file->size);
    if (!file->bytes)
        return refuse(why, "out of memory");
    uint8_t *at = mempcpy(file->bytes, RECORDING_MAGIC, RECORDING_MAGIC_BYTES);
    bit_writer sizes = bits_writer(at, RECORDING_HEADER_BYTES - RECORDING_MAGIC_BYTES);
    bits_put(&sizes, (uint32_t)about_bytes, 32);
    bits_put(&sizes, (uint32_t)course_part.len, 32);
    bits_put(&sizes, (uint32_t)body.len, 32);
    at += bits_finish(&sizes);
    at += chicane__recording__pack(about, at);
    at = mempcpy(at, course_part.data, course_part.len);
    memcpy(at, body.data, body.len);
    return true;
}

static void sign(const export_file *file, const identity_signer *signer)
{
    size_t signed_bytes = file->size - RECORDING_SIGNATURE_BYTES;
    memcpy(file->bytes + file->size - TRAILER_BYTES, signer->public_key, RECORDING_KEY_BYTES);
    crypto_sign_detached(file->bytes + signed_bytes, NULL, file->bytes, signed_bytes,
                         signer->secret_key);
}

static ProtobufCBinaryData borrowed(const uint8_t *bytes, size_t size)
{
    return (ProtobufCBinaryData){size, (uint8_t *)bytes};
}

static bool assemble_lap(const Chicane__Recording *about, const store_lap *lap, export_file *file,
                         const char **why)
{
    return assemble(about, borrowed(lap->course, lap->course_bytes),
                    borrowed(lap->proof, lap->proof_bytes), file, why);
}

/* Rebuilds an imported lap's file with its original signature. The file's scenery was not stored,
 * so each is tried until the signature fits. */
static bool restore_signed(Chicane__Recording *about, const store_lap *lap, export_file *file,
                           const char **why)
{
    for (about->scenery = 0; about->scenery < SCENERIES; about->scenery++) {
        if (!assemble_lap(about, lap, file, why))
            return false;
        uint8_t *trailer = file->bytes + file->size - TRAILER_BYTES;
        memcpy(trailer, lap->origin, RECORDING_KEY_BYTES);
        memcpy(trailer + RECORDING_KEY_BYTES, lap->signature, RECORDING_SIGNATURE_BYTES);
        if (identity_is_signed(file->bytes, file->size))
            return true;
        free(file->bytes);
        *file = (export_file){0};
    }
    return refuse(why, "it was imported, and its track's name or its standing here is not what its "
                       "own server signed; pass on the original file");
}

bool export_lap(const store_lap *lap, const identity_signer *signer, export_file *file,
                const char **why)
{
    if (!lap->proof)
        return refuse(why, "its proof was not kept");
    const record_lap *facts = &lap->lap;
    Chicane__Recording__Driver driver = description_of_driver(&facts->driver);
    Chicane__Recording__Lap subject = CHICANE__RECORDING__LAP__INIT;
    subject.driver = &driver;
    subject.lap_ms = facts->lap_ms;
    subject.n_sector_ms = RECORD_SECTORS;
    subject.sector_ms = (uint32_t *)facts->sector_ms;
    subject.valid = facts->valid;
    subject.on_board = facts->on_board && (lap->origin || !lap->voided);
    subject.autopilot = facts->autopilot;
    subject.front_wing = facts->front_wing;
    subject.rear_wing = facts->rear_wing;
    subject.car = facts->car;

    Chicane__Recording about = CHICANE__RECORDING__INIT;
    about.model = lap->model;
    about.track = (char *)lap->track;
    about.unix_ms = facts->set_unix_ms;
    about.subject_case = CHICANE__RECORDING__SUBJECT_LAP;
    about.lap = &subject;
    about.scenery = lap->scenery;
    if (lap->origin)
        return restore_signed(&about, lap, file, why);
    if (!assemble_lap(&about, lap, file, why))
        return false;
    sign(file, signer);
    return true;
}

bool export_race(const store_race *race, const identity_signer *signer, export_file *file,
                 const char **why)
{
    if (!race->ending)
        return refuse(why, "it is still running");
    if (!race->replay)
        return refuse(why, "its replay was not kept");
    race_description subject;
    description_of_race(race, &subject);

    Chicane__Recording about = CHICANE__RECORDING__INIT;
    about.model = race->model;
    about.track = (char *)race->track;
    about.scenery = race->scenery;
    about.unix_ms = race->start.start_unix_ms;
    about.subject_case = CHICANE__RECORDING__SUBJECT_RACE;
    about.race = &subject.race;
    if (!assemble(&about, borrowed(race->course, race->course_bytes),
                  borrowed(race->replay, race->replay_bytes), file, why))
        return false;
    sign(file, signer);
    return true;
}

static bool take_lap(store_lap *lap, const recording *parts)
{
    const Chicane__Recording__Lap *subject = parts->about->lap;
    *lap = (store_lap){.lap = {.set_unix_ms = parts->about->unix_ms,
                               .lap_ms = subject->lap_ms,
                               .front_wing = (uint8_t)subject->front_wing,
                               .rear_wing = (uint8_t)subject->rear_wing,
                               .car = (uint8_t)car_kind_of(subject->car),
                               .valid = subject->valid,
                               .on_board = subject->on_board,
                               .autopilot = subject->autopilot},
                       .model = parts->about->model,
                       .course = parts->course.wire,
                       .course_bytes = parts->course.wire_bytes,
                       .proof = parts->body,
                       .proof_bytes = parts->body_bytes,
                       .origin = parts->origin,
                       .signature = parts->signature};
    memcpy(lap->lap.sector_ms, subject->sector_ms, sizeof lap->lap.sector_ms);
    course_digest(lap->course, lap->course_bytes, lap->lap.course);
    text_copy_printable(lap->track, sizeof lap->track, parts->about->track);
    return description_take_driver(&lap->lap.driver, subject->driver) && lap->track[0];
}

static bool take_race(store_race *race, const recording *parts)
{
    if (!description_take_race(race, parts->about->race))
        return false;
    race->start.start_unix_ms = parts->about->unix_ms;
    race->model = parts->about->model;
    race->course = parts->course.wire;
    race->course_bytes = parts->course.wire_bytes;
    race->replay = parts->body;
    race->replay_bytes = parts->body_bytes;
    course_digest(race->course, race->course_bytes, race->start.course);
    text_copy_printable(race->track, sizeof race->track, parts->about->track);
    return true;
}

bool export_open(export_contents *out, const uint8_t *bytes, size_t size, const char **why)
{
    /* The signature comes first, so that damage is not mistaken for another version. */
    if (recording_size(bytes, size, why) == size && size > 0 && !identity_is_signed(bytes, size))
        return refuse(why, "its signature does not match: it was changed after it was exported");
    if (!recording_open(&out->parts, bytes, size, why))
        return false;
    out->is_race = out->parts.about->subject_case == CHICANE__RECORDING__SUBJECT_RACE;
    if (out->is_race ? take_race(&out->race, &out->parts) : take_lap(&out->lap, &out->parts))
        return true;
    return refuse(why, "it holds a name that no server would accept");
}
