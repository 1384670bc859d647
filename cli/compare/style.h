/* The page's CSS, for light and dark. */
#ifndef CLI_COMPARE_STYLE_H
#define CLI_COMPARE_STYLE_H

extern const char page_style[];

#endif
