#include "client-sdk/scene/surroundings.h"

#include "common/math/fixed.h"

#define STOREY_MM 3200
#define WINDOW_MM 1500
#define BARK CHICANE_RGB(140, 104, 68)

static const uint32_t walls[8] = {CHICANE_RGB(250, 232, 200), CHICANE_RGB(244, 196, 160),
                                  CHICANE_RGB(248, 246, 238), CHICANE_RGB(240, 212, 140),
                                  CHICANE_RGB(226, 160, 136), CHICANE_RGB(214, 222, 230),
                                  CHICANE_RGB(250, 220, 206), CHICANE_RGB(232, 226, 210)};
static const uint32_t glass[2] = {CHICANE_RGB(66, 100, 140), CHICANE_RGB(92, 138, 176)};

static void plain_tree(mesh_builder *mesh, prop_style style, uint32_t leaves)
{
    int ring = mesh_point(mesh, 0, 1200, 3200);
    mesh_point(mesh, 2800, 1200, -1600);
    mesh_point(mesh, -2800, 1200, -1600);
    int tip = mesh_point(mesh, 0, 10500, 0);
    for (int side = 0, last = 2; side < 3; last = side++)
        mesh_quad(mesh, ring + last, ring + side, tip, tip, colour_scaled(leaves, 190 + 40 * side));
    if (style.close)
        mesh_panel(mesh, -300, 300, 0, 1200, 0, MESH_TWO_SIDED | CHICANE_RGB(84, 58, 40));
}

static void tree(mesh_builder *mesh, prop_style style, bool conifer)
{
    static const uint32_t greens[2][4] = {{CHICANE_RGB(74, 164, 58), CHICANE_RGB(104, 178, 54),
                                           CHICANE_RGB(56, 146, 62), CHICANE_RGB(142, 184, 52)},
                                          {CHICANE_RGB(34, 120, 66), CHICANE_RGB(44, 134, 70),
                                           CHICANE_RGB(28, 108, 70), CHICANE_RGB(54, 140, 62)}};
    uint32_t leaves = greens[conifer || !style.fine][style.variety & 3];
    if (!style.fine) {
        plain_tree(mesh, style, leaves);
        return;
    }
    leaves |= MESH_LIT;
    int sides = style.close ? 6 : 4;
    if (style.close) {
        int root = mesh_ring(mesh, 3, 0, prop_footing_mm(style), 0, 600, 0);
        mesh_cone(mesh, root, mesh_point(mesh, 0, 7000, 0), 3, MESH_LIT | CHICANE_RGB(112, 78, 52));
    }
    if (conifer) {
        int32_t tiers = style.close ? 3 : 1;
        for (int32_t tier = 0; tier < tiers; tier++) {
            int ring = mesh_ring(mesh, sides, 0, style.close ? 1400 + tier * 2700 : 0, 0,
                                 3100 - tier * 680, (uint16_t)(tier * 5000));
            mesh_cone(mesh, ring, mesh_point(mesh, 0, 11600 - (tiers - 1 - tier) * 2100, 0), sides,
                      leaves);
        }
        return;
    }
    int low = mesh_ring(mesh, sides, 0, style.close ? 2000 : 0, 0, 2000, 0);
    int wide = style.close ? mesh_ring(mesh, sides, 0, 4100, 0, 3800, 0) : low;
    int high =
        mesh_ring(mesh, sides, 0, style.close ? 7000 : 5600, 0, style.close ? 3000 : 4000, 0);
    if (style.close)
        mesh_tube(mesh, low, wide, sides, leaves);
    mesh_tube(mesh, wide, high, sides, leaves);
    mesh_cone(mesh, high, mesh_point(mesh, 300, 8800, 0), sides, leaves);
}

static void palm(mesh_builder *mesh, prop_style style)
{
    const uint32_t leaves = MESH_TWO_SIDED | CHICANE_RGB(60, 144, 64);
    const int top = mesh_point(mesh, 500, 8000, 0);
    if (!style.fine) {
        for (int32_t side = -1; side <= 1; side += 2) {
            int frond = mesh_point(mesh, 500 + side * 1500, 9300, 0);
            mesh_quad(mesh, top, frond, mesh_point(mesh, 500 + side * 3400, 7200, 0), top, leaves);
        }
        int foot = mesh_point(mesh, -350, 0, 0);
        mesh_quad(mesh, foot, top, mesh_point(mesh, 350, 0, 0), foot, MESH_TWO_SIDED | BARK);
        return;
    }
    int root = mesh_ring(mesh, 3, -300, prop_footing_mm(style), 0, 480, 0);
    mesh_tube(mesh, root, mesh_ring(mesh, 3, 500, 8000, 0, 200, 0), 3, MESH_LIT | BARK);
    const int fronds = style.close ? 7 : 4;
    const int arch = mesh_ring(mesh, 3 * fronds, 500, 8900, 0, 1900, 0);
    const int tips = mesh_ring(mesh, fronds, 500, 7100, 0, 3900, (uint16_t)(65536 / fronds / 6));
    for (int frond = 0; frond < fronds; frond++) {
        const int left = arch + 3 * frond;
        const uint32_t shade = colour_scaled(leaves, 210 + 26 * (frond % 3));
        mesh_quad(mesh, top, left, left + 1, left + 1, colour_scaled(shade, 220));
        mesh_quad(mesh, left, tips + frond, left + 1, left + 1, shade);
    }
}

static void cactus(mesh_builder *mesh, prop_style style)
{
    const uint32_t green = CHICANE_RGB(92, 150, 84);
    const mesh_extent parts[] = {{-330, 330, prop_footing_mm(style), 5600, -330, 330},
                                 {-1500, -1000, 2300, 4500, -250, 250},
                                 {-1000, -330, 2300, 2800, -250, 250},
                                 {1000, 1500, 3100, 5000, -250, 250},
                                 {330, 1000, 3100, 3600, -250, 250}};
    const int count = !style.close ? 1 : style.fine ? 5 : 3;
    for (const mesh_extent *part = parts; part < parts + count; part++) {
        if (style.fine)
            mesh_box(mesh, *part, MESH_LIT | green);
        else
            mesh_panel(mesh, part->left, part->right, part->bottom, part->top, 0,
                       MESH_TWO_SIDED | green);
    }
}

static void rock(mesh_builder *mesh, prop_style style)
{
    const uint32_t stone =
        style.variety & 1 ? CHICANE_RGB(204, 136, 92) : CHICANE_RGB(184, 148, 116);
    if (!style.fine) {
        int foot = mesh_point(mesh, -2600, 0, 0);
        mesh_point(mesh, -1300, 2400, 0);
        mesh_point(mesh, 1100, 1900, 0);
        mesh_point(mesh, 2500, 0, 0);
        mesh_cap(mesh, foot, 4, true, MESH_TWO_SIDED | colour_scaled(stone, 220));
        return;
    }
    int foot = mesh_ring(mesh, 5, 0, prop_footing_mm(style), 0, 4400, 0);
    int shoulder = mesh_ring(mesh, 5, 300, 2000, 0, 1900, 2000);
    mesh_tube(mesh, foot, shoulder, 5, MESH_LIT | stone);
    mesh_cone(mesh, shoulder, mesh_point(mesh, -300, 2800, 200), 5, MESH_LIT | stone);
}

void surroundings_plant(mesh_builder *mesh, prop_style style, scenery_id scenery, bool is_hardy)
{
    if (scenery == SCENERY_COUNTRY)
        tree(mesh, style, is_hardy);
    else if (scenery == SCENERY_CITY || !is_hardy)
        palm(mesh, style);
    else if (style.variety & 2)
        cactus(mesh, style);
    else
        rock(mesh, style);
}

/* Walls and bands of windows take turns, so that nothing lies on anything else. From afar one band
 * stands for several. */
static void block(mesh_builder *mesh, prop_style style, mesh_extent plan, int32_t storeys)
{
    const uint32_t wall = MESH_LIT | walls[style.variety & 7];
    const int32_t bands = fixed_min(storeys, style.close ? 12 : 4);
    const int32_t band_mm = storeys * STOREY_MM / bands;
    int below = mesh_rectangle(mesh, &plan, 2 * prop_footing_mm(style));
    for (int32_t part = 0; part <= 2 * bands; part++) {
        const int above = mesh_rectangle(
            mesh, &plan, 1300 + part / 2 * band_mm + (part & 1) * band_mm * WINDOW_MM / STOREY_MM);
        mesh_tube(mesh, below, above, 4,
                  part & 1 ? MESH_LIT | glass[style.variety >> 3 & 1] : wall);
        below = above;
    }
    mesh_cap(mesh, below, 4, true,
             style.variety >> 4 & 1 ? CHICANE_RGB(196, 104, 76) : CHICANE_RGB(150, 150, 156));
}

/* Only the front and the ends, which is all that shows from the road. */
static void plain_terrace(mesh_builder *mesh, prop_style style, const mesh_extent *plan,
                          int32_t top_mm)
{
    const uint32_t wall = walls[style.variety & 7];
    const int foot = mesh_rectangle(mesh, plan, 0), roof = mesh_rectangle(mesh, plan, top_mm);
    mesh_quad(mesh, foot, foot + 1, roof + 1, roof, colour_scaled(wall, 190));
    mesh_quad(mesh, foot + 2, foot + 3, roof + 3, roof + 2, colour_scaled(wall, 190));
    int left = foot, right = foot + 3;
    for (int32_t band = 1; style.close && band <= 2; band++) {
        const int above = mesh_point(mesh, plan->left, top_mm * band / 3, plan->back);
        mesh_point(mesh, plan->right, top_mm * band / 3, plan->back);
        mesh_quad(mesh, left, above, above + 1, right, band == 2 ? glass[1] : wall);
        left = above;
        right = above + 1;
    }
    mesh_quad(mesh, left, roof, roof + 3, right, wall);
}

void surroundings_terrace(mesh_builder *mesh, prop_style style)
{
    const int32_t half_mm = PROP_BUILDING_HALF_MM - 1000, pier_mm = 700, bays = 7;
    const int32_t storeys = 3 + (int32_t)(style.variety >> 5 & 3);
    const mesh_extent plan = {-half_mm, half_mm, 0, 0, 0, PROP_BUILDING_DEPTH_MM};
    if (!style.fine) {
        plain_terrace(mesh, style, &plan, storeys * STOREY_MM);
        return;
    }
    block(mesh, style, plan, storeys);
    const uint32_t wall = MESH_LIT | walls[style.variety & 7];
    for (int32_t pier = 0; style.close && pier <= bays; pier++) {
        const int32_t x_mm = -half_mm + pier * 2 * half_mm / bays;
        mesh_box(mesh,
                 (mesh_extent){x_mm - pier_mm, x_mm + pier_mm, 2 * prop_footing_mm(style),
                               storeys * STOREY_MM + 1600, -200, PROP_BUILDING_DEPTH_MM + 200},
                 wall);
    }
}

void surroundings_tower(mesh_builder *mesh, prop_style style, int32_t storeys)
{
    const int32_t most_mm = SURROUNDINGS_TOWER_M * 500;
    const int32_t x_mm = most_mm - (int32_t)(style.variety >> 8 & 3) * 1500;
    const int32_t z_mm = most_mm - (int32_t)(style.variety >> 10 & 3) * 1500;
    block(mesh, style, (mesh_extent){-x_mm, x_mm, 0, 0, -z_mm, z_mm}, storeys);
}
