// The same two voxels, in the ways that people save them as text. The fuzz targets share these.
#ifndef KARST_TESTS_TEXT_SAMPLES_H
#define KARST_TESTS_TEXT_SAMPLES_H

#include <uchar.h>

#define ROWS "1,-2,3,#001122\n40,0,-600,#12e345\n"
#define HEADER "x,y,z,color\n"

static const char *const TEXT_VARIANTS[] = {
    HEADER ROWS,
    ROWS,
    "\xEF\xBB\xBFX,Y,Z,Colour\r\n1,-2,3,#001122\r\n40,0,-600,#12E345\r\n\x1A",
    "\xEF\xBB\xBF" ROWS,
    "x,y,z,color\r1,-2,3,001122\r40,0,-600,12e345",
    "x\ty\tz\tR\tG\tB\n1\t-2\t3\t0\t17\t34\n40\t0\t-600\t18\t227\t69\n",
    "  1  -2    3   0  17 34\n 40\t0 -600  18 227 69 \n",
    "1 -2 3 0 17 34 255\n40 0 -600 18 227 69 255\n",
    "x;y;z;color\n1,0;-2,00;3,0;#001122\n40,0;0,0;-600,0;#12e345\n",
    "1,0 -2,0 3,0 001122\n40,0 0,0 -600,0 12e345\n",
    "sep=;\nx;y;z;rgb\n1;-2;3;0,17,34\n40;0;-600;rgb(18, 227, 69)\n",
    "\"sep=:\"\n1:-2:3:0x001122\n40:0:-600:0X12E345\n",
    "\"x\",\"y\",\"z\",\"color\"\n\"1\",\"-2\",\"3,0\",\"#001122\"\n\"40\", \"0\" ,\"-600\",\"18 227 69\"\n",
    "'x','y','z','color'\n'1','-2','3','#001122'\n40,0,-600,'#12e345'\n",
    "x , y , z , color\n+1 ,\xC2\xA0\xE2\x88\x92"
    "2 , 3. , '001122\n040 , -0 , -6e2 , =\"12e345\"\n",
    "color,z,x,y\n#001122,3,1,-2\n# 1,2,3\n#12e345,-600,40,0\n",
    "#001122 1 -2 3\n#12e345 40 0 -600\n",
    ",Blue,Pos X,pos_y,Z (voxels),note,Red,Green\n0,34,1,-2,3,\"a,\n\"\"b\"\"\",0,17\n1,69,40,0,-600,,18,227\n",
    "My \"castle,,,\n,,,\nSaved 2024-05-06; 2 voxels,,,\n" HEADER ",,,\n\n" ROWS ",,,\n \n",
    "Voxels as x y z colour\n" HEADER ROWS,
    "# it's \"quoted\n// x, y and z\n" HEADER "1,-2,3,#001122 # navy\n\"# a, b\",,,\n  # \"\n40,0,-600,#12e345,,\n",
    "# the x y z of 2 voxels\n1 -2 3 001122 # navy\n40 0 -600 12e345\n",
    "# z x y r g b\n3.000000e+00 1.000000e+00 -2.000000e+00 0.000000e+00 1.700000e+01 3.400000e+01\n-600 40 0 18 "
    "227 69\n",
    "x,y,z,r,g,b\n1.000,-2.000,3.000,0,17,34\n40.000,0.000,-600.000,18.000,227.000,69.000\n",
    "id x y z hex\n7 1 -2 3 001122\n8 40 0 -600 12e345\n",
    "| x | y | z | color |\n|---|--:|---|---|\n| 1 | -2 | 3 | #001122 |\n| 40 | 0 | -600 | #12e345 |\n",
    ",1,-2,3,#001122,\n,40,0,-600,#12e345,\n",
    HEADER "1,-2,3,#001122\nz,y,x,color\n-600,0,40,#12e345\n",
    "# Goxel 0.14.0\n# One line per voxel\n# X Y Z RRGGBB\n1 -4 -2 001122\n40 599 0 12e345\n",
};

/// One block, whose name needs a surrogate pair.
static const char16_t UTF16_TEXT[] = u"\uFEFFx\ty\tz\tcolor\tblock\r\n1\t2\t3\t#001122\t\u77F3\U0001F9F1\r\n";

#endif
