#include "server/import/map.h"

#include "server/import/source.h"

#include <stdlib.h>
#include <string.h>

#define PAGE_WIDTH 1000.0
#define PAGE_START "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"1000\" "
#define MAP_MAX_HEIGHT 760.0
#define MARGIN 64.0
#define HEADER_HEIGHT 56.0
#define PROFILE_HEIGHT 70.0
#define STRETCH_SAMPLES 24
#define ARROWS 9
#define INK "#1d232b"
#define LEFT_OUT_STYLE                                                                             \
    "fill=\"none\" stroke=\"#a23bc4\" stroke-width=\"2\" stroke-dasharray=\"6 4\""
#define PAPER "#fbfaf6"

static const char *const sector_colours[ROAD_SECTORS] = {"#ff5d47", "#35b6f2", "#ffc928"};

typedef struct {
    FILE *out;
    const track_road *road;
    line left_out;           /* In the course's metres, with a blank point before each line. */
    double scale, left, top; /* Page units a metre, and where the world's origin is on the page. */
    double bottom;           /* Of the map. */
} page;

typedef enum { AT_CENTRE, AT_EDGE, AT_BARRIER } across;

/* On the page, so `z` runs down. */
static vector spot(const page *sheet, uint32_t sample, double offset_m)
{
    const road_sample *at = &sheet->road->samples[sample];
    return (vector){
        sheet->left + sheet->scale * (at->x_m_q16 / 65536.0 + offset_m * at->rib_x_q14 / 16384),
        sheet->top - sheet->scale * (at->z_m_q16 / 65536.0 + offset_m * at->rib_z_q14 / 16384)};
}

static double offset_of(const road_sample *at, across where, road_side side)
{
    double reach_m = (where == AT_EDGE ? at->edge_m_q8 : at->barrier_m_q8)[side] / 256.0;
    return where == AT_CENTRE ? 0 : side == ROAD_LEFT ? -reach_m : reach_m;
}

/* From `first` to `last`, which may come before it. */
static void put_points(const page *sheet, uint32_t first, uint32_t last, across where,
                       road_side side)
{
    for (uint32_t sample = first;; sample = last > first ? sample + 1 : sample - 1) {
        vector at = spot(sheet, sample, offset_of(&sheet->road->samples[sample], where, side));
        fprintf(sheet->out, "%.1f,%.1f ", at.x, at.z);
        if (sample == last)
            break;
    }
}

static void put_line(const page *sheet, const char *class, uint32_t first, uint32_t last,
                     across where, road_side side)
{
    fprintf(sheet->out, "<polyline class=\"%s\" points=\"", class);
    put_points(sheet, first, last, where, side);
    fputs("\"/>\n", sheet->out);
}

static void put_band(const page *sheet, const char *class, uint32_t first, uint32_t last,
                     across where)
{
    fprintf(sheet->out, "<polygon class=\"%s\" points=\"", class);
    put_points(sheet, first, last, where, ROAD_LEFT);
    put_points(sheet, last, first, where, ROAD_RIGHT);
    fputs("\"/>\n", sheet->out);
}

static uint32_t sector_start(const track_road *road, uint32_t sector)
{
    return road->sample_count * sector / ROAD_SECTORS;
}

typedef struct {
    uint32_t first, last, sector;
    int32_t height_m_q16;
} stretch;

static int compare_heights(const void *a, const void *b)
{
    const stretch *first = a, *second = b;
    if (first->height_m_q16 != second->height_m_q16)
        return first->height_m_q16 < second->height_m_q16 ? -1 : 1;
    return first->first < second->first ? -1 : 1;
}

static void put_stretch(const page *sheet, const stretch *part)
{
    static const char *const classes[ROAD_SECTORS] = {"sector1", "sector2", "sector3"};
    const track_road *road = sheet->road;
    /* Each layer reaches further than the one under it, which hides the joins. */
    uint32_t first[4], last[4];
    for (uint32_t layer = 0; layer < 4; layer++) {
        first[layer] = part->first > layer ? part->first - layer : 0;
        last[layer] =
            part->last + layer < road->sample_count ? part->last + layer : road->sample_count;
    }
    put_band(sheet, "grass", first[1], last[1], AT_BARRIER);
    for (road_side side = ROAD_LEFT; side <= ROAD_RIGHT; side++)
        put_line(sheet, "barrier", first[2], last[2], AT_BARRIER, side);
    put_band(sheet, "tarmac", first[2], last[2], AT_EDGE);
    put_line(sheet, classes[part->sector], first[3], last[3], AT_CENTRE, ROAD_LEFT);
}

/* From the lowest stretch up, so that a bridge covers the road under it. */
static void put_road(const page *sheet)
{
    const track_road *road = sheet->road;
    stretch parts[ROAD_MAX_SAMPLES / STRETCH_SAMPLES + ROAD_SECTORS + 1];
    size_t count = 0;
    for (uint32_t sector = 0; sector < ROAD_SECTORS; sector++) {
        const uint32_t end = sector_start(road, sector + 1);
        for (uint32_t first = sector_start(road, sector); first < end; first += STRETCH_SAMPLES) {
            uint32_t last = first + STRETCH_SAMPLES < end ? first + STRETCH_SAMPLES : end;
            parts[count++] =
                (stretch){first, last, sector, road->samples[(first + last) / 2].y_m_q16};
        }
    }
    qsort(parts, count, sizeof *parts, compare_heights);
    for (size_t index = 0; index < count; index++)
        put_stretch(sheet, &parts[index]);
}

static bool is_on_map(const page *sheet, vector at)
{
    return at.x > 0 && at.x < PAGE_WIDTH && at.z > HEADER_HEIGHT + 24 && at.z < sheet->bottom - 24;
}

static vector left_out_spot(const page *sheet, const line_point *point)
{
    return (vector){sheet->left + sheet->scale * point->at[LINE_X],
                    sheet->top - sheet->scale * point->at[LINE_Z]};
}

/* Over the road, since a pit lane lies within its run-off. */
static void put_left_out(const page *sheet)
{
    fprintf(sheet->out,
            "<clipPath id=\"map\"><rect y=\"%.0f\" width=\"%.0f\" height=\"%.0f\"/></clipPath>\n"
            "<path id=\"left-out\" clip-path=\"url(#map)\" " LEFT_OUT_STYLE " d=\"",
            HEADER_HEIGHT + 24, PAGE_WIDTH, sheet->bottom - HEADER_HEIGHT - 48);
    bool is_drawing = false;
    for (ptrdiff_t index = 1; index < sheet->left_out.count; index++) {
        const vector from = left_out_spot(sheet, &sheet->left_out.points[index - 1]);
        const vector to = left_out_spot(sheet, &sheet->left_out.points[index]);
        const bool shows = !isnan(from.x + to.x) &&
                           (is_on_map(sheet, from) || is_on_map(sheet, to) ||
                            is_on_map(sheet, (vector){(from.x + to.x) / 2, (from.z + to.z) / 2}));
        if (shows && !is_drawing)
            fprintf(sheet->out, "M%.1f,%.1f", from.x, from.z);
        if (shows)
            fprintf(sheet->out, " %.1f,%.1f", to.x, to.z);
        is_drawing = shows;
    }
    fprintf(sheet->out,
            "\"/>\n<path " LEFT_OUT_STYLE " d=\"M%.0f,%.1fh22\"/>"
            "<text x=\"%.0f\" y=\"%.1f\">Left out</text>\n",
            PAGE_WIDTH - 434, sheet->bottom - 5, PAGE_WIDTH - 406, sheet->bottom);
}

static double room_at(const page *sheet, vector place)
{
    double least = INFINITY;
    for (uint32_t sample = 0; sample < sheet->road->sample_count; sample++) {
        vector at = spot(sheet, sample, 0);
        least = fmin(least, hypot(at.x - place.x, at.z - place.z));
    }
    return least;
}

/* `gap` page units outside the barrier, on the side with more room. */
static vector beside(const page *sheet, uint32_t sample, double gap)
{
    const road_sample *at = &sheet->road->samples[sample];
    vector left = spot(sheet, sample, offset_of(at, AT_BARRIER, ROAD_LEFT) - gap / sheet->scale);
    vector right = spot(sheet, sample, offset_of(at, AT_BARRIER, ROAD_RIGHT) + gap / sheet->scale);
    return room_at(sheet, right) > room_at(sheet, left) + 1 ? right : left;
}

static void put_marks(const page *sheet)
{
    static const char *const labels[ROAD_SECTORS] = {"Start", "S2", "S3"};
    const track_road *road = sheet->road;
    for (uint32_t arrow = 0; arrow < ARROWS; arrow++) {
        const uint32_t sample = road->sample_count * (2 * arrow + 1) / (2 * ARROWS);
        const vector at = spot(sheet, sample, 0);
        fprintf(sheet->out,
                "<path class=\"direction\" d=\"M0,-10 7,7 0,3 -7,7Z\" fill=\"%s\" "
                "transform=\"translate(%.1f,%.1f) rotate(%.1f)\"/>\n",
                sector_colours[arrow * ROAD_SECTORS / ARROWS], at.x, at.z,
                road->samples[sample].heading * 360.0 / 65536);
    }
    for (uint32_t sector = 0; sector < ROAD_SECTORS; sector++) {
        const uint32_t sample = sector_start(road, sector);
        const road_sample *at = &road->samples[sample];
        const vector centre = spot(sheet, sample, 0);
        const vector label = beside(sheet, sample, sector ? 20 : 32);
        const double half =
            fmax(fmax(at->edge_m_q8[0], at->edge_m_q8[1]) / 256 * sheet->scale + 3, 12);
        fprintf(sheet->out,
                "<g id=\"%s\" transform=\"translate(%.1f,%.1f) rotate(%.1f)\"><rect x=\"%.1f\" "
                "y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\" stroke=\"" INK "\"/></g>\n"
                "<text class=\"label\" x=\"%.1f\" y=\"%.1f\">%s</text>\n",
                labels[sector], centre.x, centre.z, at->heading * 360.0 / 65536, -half,
                sector ? -2 : -4, 2 * half, sector ? 4 : 8, sector ? "#fff" : "url(#flag)", label.x,
                label.z + 5, labels[sector]);
    }
}

static void put_text(FILE *out, const char *text)
{
    for (; *text; text++) {
        if (*text == '<' || *text == '>' || *text == '&')
            fprintf(out, "&#%d;", *text);
        else
            fputc(*text, out);
    }
}

static void put_key(const page *sheet)
{
    double bar_m = pow(10, floor(log10(200 / sheet->scale)));
    bar_m *= bar_m * 5 * sheet->scale <= 200 ? 5 : bar_m * 2 * sheet->scale <= 200 ? 2 : 1;
    fprintf(sheet->out,
            "<path d=\"M32,%.1f v6 h%.1f v-6\" fill=\"none\" stroke=\"" INK "\"/>\n"
            "<text x=\"%.1f\" y=\"%.1f\">%.0f m, north up</text>\n",
            sheet->bottom - 6, bar_m * sheet->scale, 40 + bar_m * sheet->scale, sheet->bottom,
            bar_m);
    for (int sector = 0; sector < ROAD_SECTORS; sector++) {
        double x = PAGE_WIDTH - 330 + 104 * sector;
        fprintf(sheet->out,
                "<rect x=\"%.0f\" y=\"%.1f\" width=\"20\" height=\"6\" rx=\"3\" fill=\"%s\"/>"
                "<text x=\"%.0f\" y=\"%.1f\">Sector %d</text>\n",
                x, sheet->bottom - 8, sector_colours[sector], x + 26, sheet->bottom, sector + 1);
    }
}

static double lowest_m(const track_road *road, int sign)
{
    double low_m = INFINITY;
    for (uint32_t sample = 0; sample < road->sample_count; sample++)
        low_m = fmin(low_m, sign * (road->samples[sample].y_m_q16 / 65536.0));
    return low_m;
}

double map_climb_m(const track_road *road)
{
    return fabs(lowest_m(road, -1) + lowest_m(road, 1));
}

/* Small rises stay small: the strip's height stands for at least 25 m. */
static void put_profile(const page *sheet)
{
    const track_road *road = sheet->road;
    const double base = sheet->bottom + 24 + PROFILE_HEIGHT, low_m = lowest_m(road, 1);
    const double across_step = (PAGE_WIDTH - 64) / road->sample_count;
    const double up_scale = (PROFILE_HEIGHT - 4) / fmax(map_climb_m(road), 25);
    for (uint32_t sector = 0; sector < ROAD_SECTORS; sector++) {
        const uint32_t first = sector_start(road, sector), last = sector_start(road, sector + 1);
        fprintf(sheet->out, "<polygon fill=\"%s\" points=\"%.1f,%.1f %.1f,%.1f",
                sector_colours[sector], 32 + last * across_step, base, 32 + first * across_step,
                base);
        for (uint32_t sample = first; sample <= last; sample++)
            fprintf(sheet->out, " %.1f,%.1f", 32 + sample * across_step,
                    base - 4 - (road->samples[sample].y_m_q16 / 65536.0 - low_m) * up_scale);
        fputs("\"/>\n", sheet->out);
    }
    fprintf(sheet->out, "<text x=\"32\" y=\"%.1f\">Height along the lap</text>\n", base + 18);
}

/* Widens the map's bounds to show what was left out, by at most half the track's size. */
static void widen_to_left_out(const line *left_out, vector *low, vector *high)
{
    const double reach_m = fmax(high->x - low->x, high->z - low->z) / 2;
    vector corners[2];
    line_bounds(left_out, corners);
    *low = (vector){clamped(corners[0].x, low->x - reach_m, low->x),
                    clamped(-corners[1].z, low->z - reach_m, low->z)};
    *high = (vector){clamped(corners[1].x, high->x, high->x + reach_m),
                     clamped(-corners[0].z, high->z, high->z + reach_m)};
}

static page lay_out(FILE *out, const track_road *road, line left_out)
{
    page sheet = {.out = out, .road = road, .left_out = left_out, .scale = 1};
    vector low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (uint32_t sample = 0; sample < road->sample_count; sample++) {
        for (road_side side = ROAD_LEFT; side <= ROAD_RIGHT; side++) {
            vector at = spot(&sheet, sample, offset_of(&road->samples[sample], AT_BARRIER, side));
            low = (vector){fmin(low.x, at.x), fmin(low.z, at.z)};
            high = (vector){fmax(high.x, at.x), fmax(high.z, at.z)};
        }
    }
    if (left_out.count)
        widen_to_left_out(&left_out, &low, &high);
    sheet.scale =
        fmin((PAGE_WIDTH - 2 * MARGIN) / (high.x - low.x), MAP_MAX_HEIGHT / (high.z - low.z));
    sheet.left = (PAGE_WIDTH - sheet.scale * (low.x + high.x)) / 2;
    sheet.top = HEADER_HEIGHT + MARGIN - sheet.scale * low.z;
    sheet.bottom = sheet.top + sheet.scale * high.z + MARGIN + 8;
    return sheet;
}

static void write_page(FILE *out, const char *name, const track_road *road, line left_out)
{
    const page sheet = lay_out(out, road, left_out);
    const double climb_m = map_climb_m(road);
    const double height = sheet.bottom + 24 + (climb_m >= 1 ? PROFILE_HEIGHT + 36 : 0);
    fprintf(out,
            PAGE_START
            "height=\"%.0f\" "
            "viewBox=\"0 0 %.0f %.0f\" font-family=\"sans-serif\" font-size=\"14\" fill=\"" INK
            "\" stroke-linejoin=\"round\">\n<title>",
            height, PAGE_WIDTH, height);
    put_text(out, name);
    fputs("</title>\n<style>polyline{fill:none}.grass{fill:#cfe3b4}.tarmac{fill:#3a414b}"
          ".barrier{stroke:#87927f;stroke-width:.8}.direction{stroke:" INK "}"
          ".label{font-weight:bold;text-anchor:middle}",
          out);
    for (int sector = 0; sector < ROAD_SECTORS; sector++)
        fprintf(out, ".sector%d{stroke:%s;stroke-width:%.1f}", sector + 1, sector_colours[sector],
                clamped(sheet.scale * 3, 1.8, 4));
    fputs("</style>\n<pattern id=\"flag\" width=\"8\" height=\"8\" patternUnits=\"userSpaceOnUse\">"
          "<path d=\"M0,0h8v8h-8z\" fill=\"#fff\"/><path d=\"M0,0h4v8h4v-4h-8z\"/></pattern>\n"
          "<rect width=\"100%\" height=\"100%\" fill=\"" PAPER "\"/>\n"
          "<text x=\"32\" y=\"44\" font-size=\"26\" font-weight=\"bold\">",
          out);
    put_text(out, name);
    fprintf(out, "</text>\n<text x=\"32\" y=\"68\">%.3f km", road->length_m_q16 / 65536e3);
    if (climb_m >= 1)
        fprintf(out, ", %.0f m from lowest to highest", climb_m);
    fputs("</text>\n", out);
    put_road(&sheet);
    if (left_out.count)
        put_left_out(&sheet);
    put_marks(&sheet);
    put_key(&sheet);
    if (climb_m >= 1)
        put_profile(&sheet);
    fputs("</svg>\n", out);
}

void map_write_svg(FILE *out, const char *name, const track_road *road)
{
    write_page(out, name, road, (line){0});
}

void map_write_import_svg(FILE *out, const char *name, const track_road *road,
                          const import_source *source, const import_report *report)
{
    const import_place *origin = &report->origin;
    line left_out = {0};
    if (source && source->left_out_lines.count)
        left_out = line_copy(&source->left_out_lines);
    if (left_out.count)
        source_project(source, &left_out,
                       &(line_point){.at = {origin->longitude, origin->latitude}});
    for (ptrdiff_t index = 0; index < left_out.count; index++)
        line_move(&left_out.points[index], (vector){origin->x_m, origin->z_m}, 1);
    write_page(out, name, road, left_out);
    line_free(&left_out);
}

bool map_is_svg(const uint8_t *head, size_t head_bytes)
{
    return head_bytes >= strlen(PAGE_START) && memcmp(head, PAGE_START, strlen(PAGE_START)) == 0;
}
