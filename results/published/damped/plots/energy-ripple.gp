# Run gnuplot on this file from inside its folder. It draws SVG, unless you
# put -e 'format="pdf"' or -e 'format="png"' before the file's name.
set encoding utf8
set datafile separator comma
data = "./energy-ripple.csv"
stats data skip 1 using 0 nooutput
if (!exists("STATS_records")) { exit error "cannot read " . data }
if (!exists("format")) { format = "svg" }
if (!exists("target")) { target = "./energy-ripple." . format }
if (format eq "svg") { set terminal svg size 720,687 font "sans-serif,13" background "white" }
if (format eq "png") { set terminal pngcairo size 1440,1374 font "sans-serif,13" fontscale 1.5 linewidth 2 pointscale 2.3 }
if (format eq "pdf") { set terminal pdfcairo size 7.2in,6.87in font "sans-serif,13" fontscale 0.54 linewidth 1.3 pointscale 0.9 }
set output target
set border 3 lc rgb "#444444"
set tics nomirror out scale 0.5,0.25
set xtics offset 0,0.3; set xlabel offset 0,0.8
set ytics offset 0.4,0; set ylabel offset 0.8,0
set grid ytics lt 1 lc rgb "#e8e8e8"
set key Left reverse samplen 1.7 noenhanced
set format xy "%g"; set clip two
set multiplot
set label "Damped pendulum: a smoother curve is not a truer one" at screen 0.5,0.9751 center font ",15" noenhanced

set lmargin at screen 0.1167; set rmargin at screen 0.9750
set tmargin at screen 0.9083; set bmargin at screen 0.7045
set label "dt = 0.01: largest energy error 0.17 J" at graph 0.5,1.0929 center noenhanced
set xlabel "" noenhanced
unset logscale x; set xrange [0:8]
set xtics 1e+00
set ylabel "E − trend (J)" noenhanced
unset logscale y; set yrange [-0.117527755:0.10422065]
set ytics 5e-02
plot \
  data skip 1 every ::0::138 using 2:3 with lines lc rgb "#c2c2c2" lw 4 title "reference" at screen 0.3900,0.0284, \
  data skip 1 every ::139::258 using 2:3 with lines lc rgb "#d55e00" lw 1.3 title "euler-cromer" at screen 0.5482,0.0284
unset label

set lmargin at screen 0.1167; set rmargin at screen 0.9750
set tmargin at screen 0.6186; set bmargin at screen 0.4148
set label "dt = 0.005: largest energy error 0.085 J" at graph 0.5,1.0929 center noenhanced
set xlabel "" noenhanced
unset logscale x; set xrange [0:8]
set xtics 1e+00
set ylabel "E − trend (J)" noenhanced
unset logscale y; set yrange [-0.117527755:0.10422065]
set ytics 5e-02
plot \
  data skip 1 every ::259::397 using 2:3 with lines lc rgb "#c2c2c2" lw 4 notitle, \
  data skip 1 every ::398::530 using 2:3 with lines lc rgb "#d55e00" lw 1.3 notitle
unset label

set lmargin at screen 0.1167; set rmargin at screen 0.9750
set tmargin at screen 0.3290; set bmargin at screen 0.1252
set label "dt = 0.001: largest energy error 0.017 J" at graph 0.5,1.0929 center noenhanced
set xlabel "t (s)" noenhanced
unset logscale x; set xrange [0:8]
set xtics 1e+00
set ylabel "E − trend (J)" noenhanced
unset logscale y; set yrange [-0.117527755:0.10422065]
set ytics 5e-02
plot \
  data skip 1 every ::531::669 using 2:3 with lines lc rgb "#c2c2c2" lw 4 notitle, \
  data skip 1 every ::670::801 using 2:3 with lines lc rgb "#d55e00" lw 1.3 notitle
unset label
unset multiplot
unset output
