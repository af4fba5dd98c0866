/* What players ask for: a page of a board, and a ghost. */
#include <stdio.h>

#include "server/store/internal.h"
#include "server/store/read/page.h"

#define ROW_COLUMNS                                                                                \
    "l.lap_id, l.set_at, l.lap_ms, sector1_ms, sector2_ms, sector3_ms, d.name, l.autopilot"

static void take_row(sql_row *row, answer_row *out)
{
    *out = (answer_row){.rank = take_u32(row)};
    out->lap_id = take_int(row);
    out->set_unix_ms = take_int(row);
    out->lap_ms = take_u32(row);
    for (int sector = 0; sector < RECORD_SECTORS; sector++)
        out->sector_ms[sector] = take_u32(row);
    take_text(row, out->driver, sizeof out->driver);
    out->autopilot = take_int(row);
}

/* A board as the asker may see it. */
typedef struct {
    int64_t id, audience;
} shown_board;

static shown_board board_of(store *db, const record_query *query)
{
    int64_t board_id = car_board_find(db, query->course, query->event, query->car);
    return (shown_board){board_id, board_rows_for(db, board_id, room_audience(db, &query->room))};
}

#define PAGE BOARD_PAGE("?1", "?2", "?3", "?4")

static uint32_t read_page(store *db, shown_board board, uint32_t first_rank, uint32_t most,
                          answer_row *rows)
{
    sqlite3_stmt *page = sql_query(
        db,
        "SELECT b.rank, " ROW_COLUMNS " FROM " PAGE " b CROSS JOIN laps l USING (lap_id) "
        "CROSS JOIN drivers d ON d.driver_id = l.driver_id ORDER BY 1",
        INT(board.id), INT(board.audience), INT(first_rank ? first_rank - 1 : 0), INT(most));
    uint32_t count = 0;
    while (count < most && sql_next(db, page))
        take_row(&(sql_row){page, 0}, &rows[count++]);
    return count;
}

static answer_row read_own(store *db, shown_board board, const uint8_t *key)
{
    answer_row own = {0};
    sqlite3_stmt *found =
        sql_query(db,
                  "SELECT b.rank, " ROW_COLUMNS " FROM drivers d "
                  "CROSS JOIN ranked_rows b USING (driver_id) CROSS JOIN laps l USING (lap_id) "
                  "WHERE d.key = ? AND b.board_id = ? AND b.audience = ? ORDER BY b.autopilot",
                  KEY(key), INT(board.id), INT(board.audience));
    if (sql_next(db, found))
        take_row(&(sql_row){found, 0}, &own);
    return own;
}

void query_board(store *db, const record *item)
{
    const record_query *query = &item->query;
    shown_board board = board_of(db, query);
    answer_row rows[RECORD_MAX_BOARD_ROWS];
    uint32_t most = query->rows < RECORD_MAX_BOARD_ROWS ? query->rows : RECORD_MAX_BOARD_ROWS;
    record_answer answer = {.kind = ANSWER_BOARD, .ticket = item->ticket, .ok = true};
    answer.board.board_size = board_size(db, board.id, board.audience);
    answer.board.row_count = read_page(db, board, query->first_rank, most, rows);
    answer.board.own = read_own(db, board, query->key);
    answer.payload = rows;
    answer.payload_bytes = answer.board.row_count * sizeof *rows;
    store_answer(db, &answer);
}

static int64_t ghost_lap_id(store *db, const record_query *query, shown_board board)
{
    if (query->lap_id)
        return query->lap_id;
    if (query->own_best)
        return read_own(db, board, query->key).lap_id;
    answer_row row;
    return read_page(db, board, query->first_rank, 1, &row) ? row.lap_id : 0;
}

void query_ghost(store *db, const record *item)
{
    const record_query *query = &item->query;
    shown_board board = board_of(db, query);
    int64_t lap_id = ghost_lap_id(db, query, board);
    int64_t track_board_id = car_board_find(db, query->course, "", query->car);
    /* A driver's own lap is no secret, wherever it was driven. */
    sql_row row = {
        sql_query(
            db,
            "SELECT b.rank, " ROW_COLUMNS ", bytes FROM laps l "
            "JOIN drivers d USING (driver_id) JOIN proofs USING (lap_id) LEFT JOIN ranked_rows b "
            "ON (b.driver_id, b.board_id, b.audience, b.autopilot, b.lap_id) = "
            "(l.driver_id, ?2, ?3, l.autopilot, l.lap_id) WHERE l.lap_id = ?1 AND l.board_id = ?4 "
            "AND (d.key = ?5 OR " SEEN_BY("?6", "l.room_id") ")",
            INT(lap_id), INT(board.id), INT(board.audience), INT(track_board_id), KEY(query->key),
            INT(room_audience(db, &query->room))),
        0};
    record_answer answer = {.kind = ANSWER_GHOST, .ticket = item->ticket};
    answer.ok = sql_next(db, row.statement);
    if (answer.ok) {
        take_row(&row, &answer.ghost);
        answer.payload = take_blob(&row, &answer.payload_bytes);
    } else {
        snprintf(answer.message, sizeof answer.message, "there is no such ghost on this track");
    }
    store_answer(db, &answer);
}
