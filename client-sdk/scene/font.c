/* The typeface: strokes on a grid of 5 by 9, which are a bitmap font when drawn pixel by pixel. */
#include "common/math/fixed.h"
#include <chicane/canvas.h>
#include <string.h>

/* Strokes are pairs of digits, x then y. A space lifts the pen, and ~ marks a bend. */
typedef struct {
    uint8_t advance;
    const char *strokes;
} glyph;

static const glyph glyphs[] = {
    {3, ""},                                                            /* space */
    {2, "0004 06"},                                                     /* ! */
    {4, "0001 2021"},                                                   /* " */
    {6, "1016 3036 0242 0444"},                                         /* # */
    {6, "4111~0102~031333~4344~453505 2026"},                           /* $ */
    {6, "0010110100 3545463635 4105"},                                  /* % */
    {6, "461211~1020~303104~06162644"},                                 /* & */
    {2, "0001"},                                                        /* ' */
    {3, "10~000204~0616"},                                              /* ( */
    {3, "00~101214~1606"},                                              /* ) */
    {6, "2125 0244 0442"},                                              /* star */
    {6, "2125 0343"},                                                   /* + */
    {3, "1607"},                                                        /* , */
    {5, "0333"},                                                        /* - */
    {2, "06"},                                                          /* . */
    {5, "3006"},                                                        /* slash */
    {6, "1030~404145~463616~060501~0010"},                              /* 0 */
    {6, "112026 1636"},                                                 /* 1 */
    {6, "01~001030~404142~433313~03040646"},                            /* 2 */
    {6, "0030~404142~433313 33~434445~463606"},                         /* 3 */
    {6, "300444 3036"},                                                 /* 4 */
    {6, "40000232~424345~463606"},                                      /* 5 */
    {6, "3010~000105~061636~464544~433303"},                            /* 6 */
    {6, "00404116"},                                                    /* 7 */
    {6, "1030~404142~433313~030201~0010 13~030405~061636~464544~4333"}, /* 8 */
    {6, "1636~464541~403010~000102~031343"},                            /* 9 */
    {2, "02 05"},                                                       /* : */
    {3, "12 1506"},                                                     /* ; */
    {5, "310335"},                                                      /* < */
    {5, "0232 0434"},                                                   /* = */
    {5, "013305"},                                                      /* > */
    {6, "01~001030~4041~42322324 26"},                                  /* ? */
    {6, "3616~060501~001030~404144242242"},                             /* @ */
    {6, "0601~001030~404146 0444"},                                     /* A */
    {6, "060030~404142~433303 33~434445~463606"},                       /* B */
    {6, "4010~000105~061646"},                                          /* C */
    {6, "000626~464442~402000"},                                        /* D */
    {6, "40000646 0333"},                                               /* E */
    {6, "400006 0333"},                                                 /* F */
    {6, "4010~000105~0616464323"},                                      /* G */
    {6, "0006 4046 0343"},                                              /* H */
    {4, "0020 1016 0626"},                                              /* I */
    {6, "4045~463616~060504"},                                          /* J */
    {6, "0006 401346 0313"},                                            /* K */
    {6, "000646"},                                                      /* L */
    {6, "0600234046"},                                                  /* M */
    {6, "06004640"},                                                    /* N */
    {6, "1030~404145~463616~060501~0010"},                              /* O */
    {6, "060030~404142~433303"},                                        /* P */
    {6, "1030~404145~463616~060501~0010 2547"},                         /* Q */
    {6, "060030~404142~433303 2346"},                                   /* R */
    {6, "4010~000102~031333~434445~463606"},                            /* S */
    {6, "0040 2026"},                                                   /* T */
    {6, "0005~061636~464540"},                                          /* U */
    {6, "002640"},                                                      /* V */
    {6, "0006234640"},                                                  /* W */
    {6, "0046 4006"},                                                   /* X */
    {6, "002340 2326"},                                                 /* Y */
    {6, "004041050646"},                                                /* Z */
    {3, "10000616"},                                                    /* [ */
    {5, "0036"},                                                        /* backslash */
    {3, "00101606"},                                                    /* ] */
    {6, "022042"},                                                      /* ^ */
    {6, "0747"},                                                        /* _ */
    {3, "0011"},                                                        /* ` */
    {6, "1232~42434616~0605~041444"},                                   /* a */
    {6, "000636~464543~423202"},                                        /* b */
    {5, "3212~020305~061636"},                                          /* c */
    {6, "404616~060503~021242"},                                        /* d */
    {6, "044443~423212~020305~061636"},                                 /* e */
    {5, "3020~101116 0232"},                                            /* f */
    {6, "4616~060503~02124247~483818"},                                 /* g */
    {6, "0006 0232~424346"},                                            /* h */
    {2, "00 0206"},                                                     /* i */
    {3, "10 1217~1808"},                                                /* j */
    {5, "0006 321436 0414"},                                            /* k */
    {3, "0005~0616"},                                                   /* l */
    {6, "060232~424346 2226"},                                          /* m */
    {6, "060232~424346"},                                               /* n */
    {6, "1232~424345~463616~060503~0212"},                              /* o */
    {6, "080232~424345~463606"},                                        /* p */
    {6, "484212~020305~061646"},                                        /* q */
    {5, "0603~021232"},                                                 /* r */
    {6, "4212~0203~041434~4445~463606"},                                /* s */
    {5, "1015~162636 0232"},                                            /* t */
    {6, "0205~06164642"},                                               /* u */
    {6, "022642"},                                                      /* v */
    {6, "0205~06164642 2326"},                                          /* w */
    {6, "0246 4206"},                                                   /* x */
    {6, "0205~061646 4247~483818"},                                     /* y */
    {6, "02420646"},                                                    /* z */
    {4, "20~101112031415~1626"},                                        /* { */
    {2, "0007"},                                                        /* | */
    {4, "00~101112231415~1606"},                                        /* } */
    {6, "03123443"},                                                    /* ~ */
};

static const glyph *glyph_of(char character)
{
    return &glyphs[(character >= ' ' && character <= '~' ? character : '?') - ' '];
}

int chicane_glyph_advance(char character)
{
    return glyph_of(character)->advance;
}

unsigned chicane_glyph_strokes(char character, chicane_glyph_point points[CHICANE_GLYPH_POINTS])
{
    unsigned count = 0;
    chicane_pen pen = CHICANE_PEN_MOVE;
    for (const char *at = glyph_of(character)->strokes; *at; at++) {
        if (*at == ' ' || *at == '~') {
            pen = *at == ' ' ? CHICANE_PEN_MOVE : CHICANE_PEN_BEND;
            continue;
        }
        points[count++] =
            (chicane_glyph_point){(uint8_t)pen, (uint8_t)(at[0] - '0'), (uint8_t)(at[1] - '0')};
        pen = CHICANE_PEN_LINE;
        at++;
    }
    return count;
}

/* A tie between two pixels goes to the outer one, which keeps symmetrical glyphs so. */
static int nearest_pixel(int from, int to, int step, int steps, int middle)
{
    int doubled = 2 * (from * steps + (to - from) * step);
    return (doubled + steps - (doubled < 2 * middle * steps)) / (2 * steps);
}

void chicane_glyph_pixels(char character, uint8_t rows[CHICANE_GLYPH_ROWS])
{
    chicane_glyph_point points[CHICANE_GLYPH_POINTS], from = {0};
    unsigned count = chicane_glyph_strokes(character, points);
    memset(rows, 0, CHICANE_GLYPH_ROWS);
    for (const chicane_glyph_point *to = points; to < points + count; to++) {
        if (to->pen == CHICANE_PEN_BEND)
            continue;
        if (to->pen == CHICANE_PEN_MOVE)
            from = *to;
        int steps = fixed_max(1, fixed_max(fixed_abs(to->x - from.x), fixed_abs(to->y - from.y)));
        for (int step = 0; step <= steps; step++)
            rows[nearest_pixel(from.y, to->y, step, steps, 3)] |=
                (uint8_t)(1U << nearest_pixel(from.x, to->x, step, steps, 2));
        from = *to;
    }
}
