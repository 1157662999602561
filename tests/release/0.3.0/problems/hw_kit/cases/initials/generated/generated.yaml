format: 1
cases:
- id: generated-1
  args: {name: 'fmyu fmyu x ada king  gsch eizn  x fmyu '}
  expected: ffxakgexf
- id: generated-2
  args: {name: w}
  expected: w
- id: generated-3
  args: {name: 'ada '}
  expected: a
- id: generated-4
  args: {name: kn agdia}
  expected: ka
- id: generated-5
  args: {name: ''}
  expected: ''
- id: generated-6
  args: {name: 'zh ada '}
  expected: za
- id: generated-7
  args: {name: dyfg}
  expected: d
- id: generated-8
  args: {name: ' kdaiang'}
  expected: k
- id: generated-9
  args: {name: wm w}
  expected: ww
- id: generated-10
  args: {name: ada king}
  expected: ak
- id: generated-11
  args: {name: ogg}
  expected: o
- id: generated-12
  args: {name: wsi xp  wsi wsi wsi ada king wsi ada kin}
  expected: wxwwwakwak
- id: generated-13
  args: {name: ada king y ada king ada king f}
  expected: akyakakf
- id: generated-14
  args: {name: idna gka}
  expected: ig
- id: generated-15
  args: {name: myipzrzhdgxrwymkfeue}
  expected: m
- id: generated-16
  args: {name: z}
  expected: z
- id: generated-17
  args: {name: 'aa h qx  aa pqn  ada king qx mv  aa pqn '}
  expected: ahqapakqmap
- id: generated-18
  args: {name: bsw lzm itgu knhde b}
  expected: blikb
- id: generated-19
  args: {name: hcsdewdbeuxqfpbtxsgxsglzvbf tvkxfdpzxlu}
  expected: ht
- id: generated-20
  args: {name: ada king o egx  ada king  qfhj}
  expected: akoeakq
- id: generated-21
  args: {name: '  l lllll  ll lll  l     llll'}
  expected: llllll
- id: generated-22
  args: {name: ssppxxpxxssppsxpppxppxpppxsppssxxpxxppss}
  expected: s
- id: generated-23
  args: {name: ada kin}
  expected: ak
- id: generated-24
  args: {name: ada king ada king ada king hrwc ada king}
  expected: akakakhak
- id: generated-25
  args: {name: clpbbtj}
  expected: c
- id: generated-26
  args: {name: b}
  expected: b
- id: generated-27
  args: {name: jainnrdbdo q tfczeppxbxnxo}
  expected: jqt
- id: generated-28
  args: {name: g}
  expected: g
- id: generated-29
  args: {name: ji ij}
  expected: ji
- id: generated-30
  args: {name: m fq isqpc m isqpc isqpc ada k}
  expected: mfimiiak
- id: generated-31
  args: {name: v ada king n cdg v ada king n ada king c}
  expected: vakncvaknakc
- id: generated-32
  args: {name: yhqv gtryefwasrle}
  expected: yg
- id: generated-33
  args: {name: gpgpxgggpppppgpgxppxgxpggppggpggxg}
  expected: g
- id: generated-34
  args: {name: 'ada king uo  ada king iep  ada king ada '}
  expected: akuakiaka
- id: generated-35
  args: {name: ' ngdaika'}
  expected: n
- id: generated-36
  args: {name: dkz z}
  expected: dz
- id: generated-37
  args: {name: a king}
  expected: ak
- id: generated-38
  args: {name: i wlmfvvbddvmunannnafhiifu}
  expected: iw
- id: generated-39
  args: {name: zs ajvcb  zs  vzm ada king vzm iwr}
  expected: zazvakvi
- id: generated-40
  args: {name: nftrmjxtfromveo}
  expected: n
- id: generated-41
  args: {name: zgyp}
  expected: z
- id: generated-42
  args: {name: ada  ada}
  expected: aa
- id: generated-43
  args: {name: eclq wf kr kr awnu}
  expected: ewkka
- id: generated-44
  args: {name: vuoz iovl pd}
  expected: vip
- id: generated-45
  args: {name: ada king u nz ada}
  expected: akuna
- id: generated-46
  args: {name: nyxx}
  expected: n
- id: generated-47
  args: {name: 'ada king xb xb ada king xb ada king ada '}
  expected: akxxakxaka
- id: generated-48
  args: {name: nnnnnnnnnnnnnnnnnnnnnnnn}
  expected: n
- id: generated-49
  args: {name: 'ada king rcjxt ada king ada king  rcjxt '}
  expected: akrakakr
- id: generated-50
  args: {name: q}
  expected: q
- id: generated-51
  args: {name: iotds zo}
  expected: iz
- id: generated-52
  args: {name: wwwwwwwwwwwwwwwwwww}
  expected: w
- id: generated-53
  args: {name: iaxo re ykzvx re iaxo ykzvx iaxo re ykzv}
  expected: iryriyiry
- id: generated-54
  args: {name: krkrkrrkkkk}
  expected: k
- id: generated-55
  args: {name: bstdi  bstdi}
  expected: bb
- id: generated-56
  args: {name: 'v ada king v v v v '}
  expected: vakvvvv
- id: generated-57
  args: {name: ttttttttt}
  expected: t
- id: generated-58
  args: {name: 'u k w fgamh k fgamh  o w o fgamh w ofxi '}
  expected: ukwfkfowofwo
- id: generated-59
  args: {name: zy  h  ada king lm}
  expected: zhakl
- id: generated-60
  args: {name: mjm}
  expected: m
- id: generated-61
  args: {name: ad}
  expected: a
- id: generated-62
  args: {name: jilohszjgskipkr}
  expected: j
- id: generated-63
  args: {name: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx}
  expected: x
- id: generated-64
  args: {name: ki}
  expected: k
- id: generated-65
  args: {name: trssruvmxcdcxmvurssrt}
  expected: t
- id: generated-66
  args: {name: jehpwkyrkmw wirlsimvfaxoe vpaoybrtcwkzpa}
  expected: jwv
- id: generated-67
  args: {name: e ada king hpivl}
  expected: eakh
- id: generated-68
  args: {name: da king}
  expected: dk
- id: generated-69
  args: {name: ckegwcmpvnxsnrtngqtyki quyxydpgjlmefnvow}
  expected: cq
- id: generated-70
  args: {name: 'ada king '}
  expected: ak
- id: generated-71
  args: {name: xr}
  expected: x
- id: generated-72
  args: {name: fif q yar yar a}
  expected: fqyya
- id: generated-73
  args: {name: vdw vdw ada king ohswo vdw ada king}
  expected: vvakovak
- id: generated-74
  args: {name: xsxsssxxx}
  expected: x
- id: generated-75
  args: {name: 'ada king  flp '}
  expected: akf
- id: generated-76
  args: {name: ' digaakn'}
  expected: d
- id: generated-77
  args: {name: iecx jmmyt oqd qg}
  expected: ijoq
- id: generated-78
  args: {name: ada king ada king znu aw znu  aw ad}
  expected: akakzazaa
- id: generated-79
  args: {name: ugugvuvuuvuggguguvuvuvvggvuuvuvugvgguvvv}
  expected: u
- id: generated-80
  args: {name: ylhyn lgafavsafeshksmcwdfcuxlil az}
  expected: yla
- id: generated-81
  args: {name: o}
  expected: o
- id: generated-82
  args: {name: ' kadinag'}
  expected: k
- id: generated-83
  args: {name: ada king  ada king  ada king phk phk  ad}
  expected: akakakppa
- id: generated-84
  args: {name: 'whmb ada king wt '}
  expected: wakw
- id: generated-85
  args: {name: kin}
  expected: k
- id: generated-86
  args: {name: ogxuhltdlkebsbmbsdkevaluiqzyoyfkxwfyymrt}
  expected: o
- id: generated-87
  args: {name: m rwqz uo rwqz ada king ada king rwqz  e}
  expected: mrurakakre
- id: generated-88
  args: {name: 'a '}
  expected: a
- id: generated-89
  args: {name: i fvpc fvpc ada king}
  expected: iffak
- id: generated-90
  args: {name: yp yp nxj yp ada king  yp yp yp ada ki}
  expected: yynyakyyyak
- id: generated-91
  args: {name: xiq aqwh xi}
  expected: xax
- id: generated-92
  args: {name: lzic lzic lzic  lzic lzic  lzic ada king}
  expected: llllllak
- id: generated-93
  args: {name: lu}
  expected: l
- id: generated-94
  args: {name: 'ada king  ada king ada king ngnd  ngnd '}
  expected: akakaknn
- id: generated-95
  args: {name: 'ada king ada king qkz qkz qkz  ada king '}
  expected: akakqqqak
- id: generated-96
  args: {name: wbfh tb wz tb tb wz  um  wbfh wz qsctg w}
  expected: wtwttwuwwqw
- id: generated-97
  args: {name: 'yxftm b ada king ada king yxftm '}
  expected: ybakaky
- id: generated-98
  args: {name: ada king ada king flsd flsd  ada king ad}
  expected: akakffaka
- id: generated-99
  args: {name: 'adigank '}
  expected: a
- id: generated-100
  args: {name: 'al al  rse al rse ada king  ada '}
  expected: aararaka
- id: generated-101
  args: {name: 'el el  el evanj  ada '}
  expected: eeeea
- id: generated-102
  args: {name: ccgvgcggvcvcv}
  expected: c
- id: generated-103
  args: {name: bcpu siltv gxg bcpu  r siltv bcpu bcpu b}
  expected: bsgbrsbbb
- id: generated-104
  args: {name: xh}
  expected: x
- id: generated-105
  args: {name: ada king  ada ki}
  expected: akak
- id: generated-106
  args: {name: iankda g}
  expected: ig
- id: generated-107
  args: {name: a}
  expected: a
- id: generated-108
  args: {name: 'ada king y  hh  ada king hh y  ze  s '}
  expected: akyhakhyzs
- id: generated-109
  args: {name: k dgania}
  expected: kd
- id: generated-110
  args: {name: r mk r r r c  r  i}
  expected: rmrrrcri
- id: generated-111
  args: {name: b emg}
  expected: be
- id: generated-112
  args: {name: hbmw ooplb hbmw hbmw hbmw ada king ada k}
  expected: hohhhakak
- id: generated-113
  args: {name: pepeeepppeeppeppepeppeeepp}
  expected: p
- id: generated-114
  args: {name: 'hr '}
  expected: h
- id: generated-115
  args: {name: ggggggggggggggg}
  expected: g
- id: generated-116
  args: {name: ur l xo}
  expected: ulx
- id: generated-117
  args: {name: xvjlb fpp fpp  yugl fpp ada king}
  expected: xffyfak
- id: generated-118
  args: {name: cf}
  expected: c
- id: generated-119
  args: {name: llfffflfffflflll}
  expected: l
- id: generated-120
  args: {name: y}
  expected: y
- id: generated-121
  args: {name: xmnyqiqsp gpbszrxljokpzdkkoyvxuoztjodk c}
  expected: xgc
- id: generated-122
  args: {name: zdna  ada king e e e zdna ada king ada k}
  expected: zakeeezakak
- id: generated-123
  args: {name: 'gwryxzvxoskgdcuwgm crkj ox zzqdogrzfanl '}
  expected: gcoz
- id: generated-124
  args: {name: '                                        '}
  expected: ''
- id: generated-125
  args: {name: ozggozogogzogoogoozoozzzogzooogzogozgzzz}
  expected: o
- id: generated-126
  args: {name: uexpm ada k}
  expected: uak
- id: generated-127
  args: {name: 'da '}
  expected: d
- id: generated-128
  args: {name: ikcecdzlsoweseklpxafgvra}
  expected: i
- id: generated-129
  args: {name: smazhsbsiokmeshjzqauqruuktzqtgbxq rxaamc}
  expected: sr
- id: generated-130
  args: {name: kyjtvngkrrlikvbomvsklmapwvkuguyhxbwfsrqo}
  expected: k
- id: generated-131
  args: {name: e}
  expected: e
- id: generated-132
  args: {name: jmrvybbttbbyvrmj}
  expected: j
- id: generated-133
  args: {name: i}
  expected: i
- id: generated-134
  args: {name: 'bj ppw bj '}
  expected: bpb
- id: generated-135
  args: {name: uuuuuuuuuuuuuuuuuu}
  expected: u
- id: generated-136
  args: {name: ppn anuji rdzng hdhi anuji anuji loznn h}
  expected: parhaalh
- id: generated-137
  args: {name: c sxi c s}
  expected: cscs
- id: generated-138
  args: {name: gx}
  expected: g
- id: generated-139
  args: {name: g  p g gg}
  expected: gpgg
- id: generated-140
  args: {name: e pulpz e e e pulpz e pulpz ada king ada}
  expected: epeeepepaka
- id: generated-141
  args: {name: rpkjapjeovllkfuk ourrwycitm vsurcjwxohwp}
  expected: rov
- id: generated-142
  args: {name: qzd qzd m m  ada king m  u u  b u  m ada}
  expected: qqmmakmuubuma
- id: generated-143
  args: {name: 'ada king ada king ada king ada king ada '}
  expected: akakakaka
- id: generated-144
  args: {name: 'hz hz iht  iht cr ada king hz  iht '}
  expected: hhiicakhi
- id: generated-145
  args: {name: upq}
  expected: u
- id: generated-146
  args: {name: yjkd yjkd jc jc aqzxy jc jc zl yjkd ad}
  expected: yyjjajjzya
- id: generated-147
  args: {name: 'ada king ada king  llcn '}
  expected: akakl
- id: generated-148
  args: {name: 'j mgxpm pw pw ada '}
  expected: jmppa
- id: generated-149
  args: {name: wsbvjtbmxlnavxvbcempdaiwpn}
  expected: w
- id: generated-150
  args: {name: 'xdb ada king  xdb ada king xdb ada king '}
  expected: xakxakxak
- id: generated-151
  args: {name: ccclclclclllllcllllclllllclclclccc}
  expected: c
- id: generated-152
  args: {name: rti ada k}
  expected: rak
- id: generated-153
  args: {name: gzwfgzdhzojunljnlo lddfjznlpnxqz qbadugh}
  expected: glq
- id: generated-154
  args: {name: ada}
  expected: a
- id: generated-155
  args: {name: zlnmyfundqjuamcpdaqfdfhz c lgjbrqxudgvho}
  expected: zcl
- id: generated-156
  args: {name: cccccccccccccccccccccccccccccccccccccccc}
  expected: c
- id: generated-157
  args: {name: fl}
  expected: f
- id: generated-158
  args: {name: jfqfyvovheyeasqbgplnn ioixjkjexwdit qvwr}
  expected: jiq
- id: generated-159
  args: {name: qcqqcccqqccqqqccccccccqccccqqqqqcqcccccc}
  expected: q
- id: generated-160
  args: {name: j}
  expected: j
- id: generated-161
  args: {name: gteyezjzeyetg}
  expected: g
- id: generated-162
  args: {name: h}
  expected: h
- id: generated-163
  args: {name: cxwsvewgkzq}
  expected: c
- id: generated-164
  args: {name: 'uunv uunv qjku ada king f qjku kcs kcs '}
  expected: uuqakfqkk
- id: generated-165
  args: {name: r}
  expected: r
- id: generated-166
  args: {name: j xyrobgkfddnraqmsxpnbqjvr}
  expected: jx
- id: generated-167
  args: {name: ing}
  expected: i
- id: generated-168
  args: {name: osl}
  expected: o
- id: generated-169
  args: {name: emzgi l b}
  expected: elb
- id: generated-170
  args: {name: a k}
  expected: ak
- id: generated-171
  args: {name: u}
  expected: u
- id: generated-172
  args: {name: 'hdx yqkcn yqkcn  hdx '}
  expected: hyyh
- id: generated-173
  args: {name: akdin ag}
  expected: aa
- id: generated-174
  args: {name: eeeeeeeeeeee}
  expected: e
- id: generated-175
  args: {name: bbok l b}
  expected: blb
- id: generated-176
  args: {name: jjjjjjjjjjjjjjjjjjjj}
  expected: j
- id: generated-177
  args: {name: hhhhhhhhhhhhhhhhhhhh}
  expected: h
- id: generated-178
  args: {name: s}
  expected: s
- id: generated-179
  args: {name: t}
  expected: t
- id: generated-180
  args: {name: ada king ada king heqib ada kin}
  expected: akakhak
- id: generated-181
  args: {name: jsl ada king ada king ozgk  jsl j}
  expected: jakakojj
- id: generated-182
  args: {name: jxudny owbohtlmnrlyullvjqqzguwzm azzdxio}
  expected: joa
- id: generated-183
  args: {name: hjnillbjvn}
  expected: h
- id: generated-184
  args: {name: uuuuuuuuuuuuuuuuuuuuuuuuuuuuuuuuuuuuuuuu}
  expected: u
- id: generated-185
  args: {name: yyyyyyyyyyyyyyyyyyy}
  expected: y
- id: generated-186
  args: {name: tsw}
  expected: t
- id: generated-187
  args: {name: ' bs sbs  s ss b  sbs'}
  expected: bsssbs
- id: generated-188
  args: {name: i kndaga}
  expected: ik
- id: generated-189
  args: {name: ada king wi ada king wi ada king ada kin}
  expected: akwakwakak
- id: generated-190
  args: {name: f f hh o hh ada king  jby d hh d ada}
  expected: ffhohakjdhda
- id: generated-191
  args: {name: u  a}
  expected: ua
- id: generated-192
  args: {name: yk ei}
  expected: ye
- id: generated-193
  args: {name: dxdxm oae ada ki}
  expected: doak
- id: generated-194
  args: {name: 'ada king lbrqa ada king lbrqa lbrqa ada '}
  expected: aklaklla
- id: generated-195
  args: {name: jjjjjjjjjjjjjjjj}
  expected: j
- id: generated-196
  args: {name: 'swu swu swu  swu ada king swu  swu '}
  expected: ssssakss
- id: generated-197
  args: {name: wmtl h vul vul vhwj ada king  ada king h}
  expected: whvvvakakh
- id: generated-198
  args: {name: ttt ada kin}
  expected: tak
- id: generated-199
  args: {name: ledz ada king ledz ada king ledz}
  expected: laklakl
- id: generated-200
  args: {name: ada king owflt ada king  ercf ada king a}
  expected: akoakeaka
- id: generated-201
  args: {name: kzrwsqiwnxasysxqs rbjg avleocaxjrmzwgvdl}
  expected: kra
- id: generated-202
  args: {name: aakg din}
  expected: ad
- id: generated-203
  args: {name: zsrdmt}
  expected: z
- id: generated-204
  args: {name: e e  e o o ada king ada king ada}
  expected: eeeooakaka
- id: generated-205
  args: {name: ndaika g}
  expected: ng
- id: generated-206
  args: {name: nhg}
  expected: n
- id: generated-207
  args: {name: ss}
  expected: s
- id: generated-208
  args: {name: vvvvvvvvvvvvvvvvvvvvvvvvvvvvvvv}
  expected: v
- id: generated-209
  args: {name: 'h ovug h ovug  ada king h ovug suwr ada '}
  expected: hohoakhosa
- id: generated-210
  args: {name: vwdbg ada king v}
  expected: vakv
- id: generated-211
  args: {name: aamma}
  expected: a
- id: generated-212
  args: {name: nc ada k}
  expected: nak
- id: generated-213
  args: {name: eetittiteiiieeitiittiitiitiii}
  expected: e
- id: generated-214
  args: {name: d q ada king q ofh  dde ofh  ofh  dde dd}
  expected: dqakqodoodd
- id: generated-215
  args: {name: lfkjhwoviggxvemjqmjh ulaetbzhchhotgshwz}
  expected: lu
- id: generated-216
  args: {name: l}
  expected: l
- id: generated-217
  args: {name: n gylgttkcgc ul tdxkyzygtd}
  expected: ngut
- id: generated-218
  args: {name: fc}
  expected: f
- id: generated-219
  args: {name: fpky loc  qet qet i  fpky qet ada ki}
  expected: flqqifqak
- id: generated-220
  args: {name: dk aigan}
  expected: da
- id: generated-221
  args: {name: kar  qhnh b kar b ada king kar}
  expected: kqbkbakk
- id: generated-222
  args: {name: kmeqqiqkdpujeakthjzoqblt mxk haocdomsrf}
  expected: kmh
- id: generated-223
  args: {name: 'ada king e fr  jtows jqpn  nd  e  jtows '}
  expected: akefjjnej
- id: generated-224
  args: {name: llrlrrllllllrrllrrrlrlrlrrrrrrrlrrlrrllr}
  expected: l
- id: generated-225
  args: {name: mhv ada king ada king mhv mhv m}
  expected: makakmmm
- id: generated-226
  args: {name: f u}
  expected: fu
- id: generated-227
  args: {name: izziizlillizzillliilliziliiliziilizilzlz}
  expected: i
- id: generated-228
  args: {name: jdffdjjjfdddjdjfdjjfdddf}
  expected: j
- id: generated-229
  args: {name: khhhkkkhhhkhhhkhkhhkhhhkhhhhhhkkhkhkhkhh}
  expected: k
- id: generated-230
  args: {name: 'fl d d fl fkc fl fl d '}
  expected: fddffffd
- id: generated-231
  args: {name: wrlua}
  expected: w
- id: generated-232
  args: {name: sio ada king}
  expected: sak
- id: generated-233
  args: {name: ada king oolgi ada king oolgi y ada kin}
  expected: akoakoyak
- id: generated-234
  args: {name: uwrjyqymiresdtmuplvxxvlpumtdserimyqyjrwu}
  expected: u
- id: generated-235
  args: {name: dkn aaig}
  expected: da
- id: generated-236
  args: {name: oai oa}
  expected: oo
- id: generated-237
  args: {name: el xespzvnshogedrpez pnbunbhv xpanysbpr}
  expected: expx
- id: generated-238
  args: {name: vtpb  chomw ada}
  expected: vca
- id: generated-239
  args: {name: bhyoaswpf hsng dcgwffwgcd gnsh fpwsaoyhb}
  expected: bhdgf
- id: generated-240
  args: {name: xsxssxxxxxxxssxxxsxsxxxsxx}
  expected: x
- id: generated-241
  args: {name: clu}
  expected: c
- id: generated-242
  args: {name: ada king cda cda ada king vascj ada king}
  expected: akccakvak
- id: generated-243
  args: {name: ada king  d d xjt h xjt h ada king ada k}
  expected: akddxhxhakak
- id: generated-244
  args: {name: rbbo  dur ada king rbbo ada king  exmh d}
  expected: rdakraked
- id: generated-245
  args: {name: jsfwu}
  expected: j
- id: generated-246
  args: {name: pvcushf y hbkl}
  expected: pyh
- id: generated-247
  args: {name: rwjuq xk  xk lzbtm rwjuq l}
  expected: rxxlrl
- id: generated-248
  args: {name: ysqt ysqt  gjged sit ada king jj bzjj jj}
  expected: yygsakjbj
- id: generated-249
  args: {name: ccccddcdcdddd}
  expected: c
- id: generated-250
  args: {name: ng}
  expected: n
- id: generated-251
  args: {name: t scchr oh scchr scchr rgp scchr hxc oh}
  expected: tsossrsho
- id: generated-252
  args: {name: smmssssmsmssmmmmssmmmsmsmssmmmmmmsmssmms}
  expected: s
- id: generated-253
  args: {name: l l k l tid k k c c k k k l l k ada king}
  expected: llkltkkcckkkllkak
- id: generated-254
  args: {name: rrrrrrrrrrrrrrrrrrrrr}
  expected: r
- id: generated-255
  args: {name: zg zg ada king ada king pt  pt pt zg b j}
  expected: zzakakpppzbj
- id: generated-256
  args: {name: 'a ada king mqhv ato '}
  expected: aakma
- id: generated-257
  args: {name: 'v ada king erd ada king ada king '}
  expected: vakeakak
- id: generated-258
  args: {name: iadkn ga}
  expected: ig
- id: generated-259
  args: {name: oqf idn oqf t ada king}
  expected: oiotak
- id: generated-260
  args: {name: mnr yz exuj yz  mnr ada king yz exuj exu}
  expected: myeymakyee
- id: generated-261
  args: {name: rtergnctqz ilbinzka  akznibli zqtcngretr}
  expected: riaz
- id: generated-262
  args: {name: ada ki}
  expected: ak
- id: generated-263
  args: {name: tudq}
  expected: t
- id: generated-264
  args: {name: bffffb}
  expected: b
- id: generated-265
  args: {name: 'x '}
  expected: x
- id: generated-266
  args: {name: sgo}
  expected: s
- id: generated-267
  args: {name: trgbltzp oljgz}
  expected: to
- id: generated-268
  args: {name: 'mjpaj  mjpaj mjpaj p  ada king '}
  expected: mmmpak
- id: generated-269
  args: {name: bbbbbbbbbbbbbbbbbbbbbbbbbbbbb}
  expected: b
- id: generated-270
  args: {name: da kin}
  expected: dk
- id: generated-271
  args: {name: 'zat dp ada king '}
  expected: zdak
- id: generated-272
  args: {name: ged ty  ged  uqx zvs ty n a}
  expected: gtguztna
- id: generated-273
  args: {name: 'v ada king jsw  v  ada king v v v v jsw '}
  expected: vakjvakvvvvj
- id: generated-274
  args: {name: dsfcb bmha bm}
  expected: dbb
- id: generated-275
  args: {name: ada king  n  n  gu gu  wcrv wvka  wvka g}
  expected: aknnggwwwg
- id: generated-276
  args: {name: ank giad}
  expected: ag
- id: generated-277
  args: {name: dzaiqcmufxfewvqhbafqko pegye  aryikifiq}
  expected: dpa
- id: generated-278
  args: {name: pxpsxxxspsxpxpxxpxxssxspxxpxpxspxxxxpxxs}
  expected: p
- id: generated-279
  args: {name: qqqqqqqq}
  expected: q
- id: generated-280
  args: {name: noye  noye ada king  ada king noye  noye}
  expected: nnakaknn
- id: generated-281
  args: {name: zbz zbz zbz q ada king a}
  expected: zzzqaka
- id: generated-282
  args: {name: tpqul e}
  expected: te
- id: generated-283
  args: {name: iezvsbmxguczmgmd xyeqcbmsvkfkpjjs}
  expected: ix
- id: generated-284
  args: {name: ' xd'}
  expected: x
- id: generated-285
  args: {name: ttttttttttttttttttt}
  expected: t
- id: generated-286
  args: {name: tn  x}
  expected: tx
- id: generated-287
  args: {name: ' fvb jghgrzunzqrllgwqcmoljcaineuptklkaza'}
  expected: fj
- id: generated-288
  args: {name: 'nttq mtgy nttq  ada king wke '}
  expected: nmnakw
- id: generated-289
  args: {name: ee}
  expected: e
- id: generated-290
  args: {name: mhheykwemnltxxwikxxeyrwffnphdfvtsziiphqj}
  expected: m
- id: generated-291
  args: {name: 'fy  cuy cuy ada '}
  expected: fcca
- id: generated-292
  args: {name: hfxn sd}
  expected: hs
- id: generated-293
  args: {name: raa raa raa ya raa raa  raa ada king a}
  expected: rrryrrraka
- id: generated-294
  args: {name: jys mlls j r sbtr r jys r  sbtr j r aa}
  expected: jmjrsrjrsjra
- id: generated-295
  args: {name: ttyyyyytytyytyyttttttyyytyyttttytytttyyy}
  expected: t
- id: generated-296
  args: {name: ok s ok dy}
  expected: osod
- id: generated-297
  args: {name: itttwsbtvwyh tsywblbexzzb yygwsvenn msi}
  expected: itym
- id: generated-298
  args: {name: ugt}
  expected: u
- id: generated-299
  args: {name: ada king ada king ada king  g ada king g}
  expected: akakakgakg
- id: generated-300
  args: {name: 'ada king q avck  q avck q  q  avck '}
  expected: akqaqaqqa
- id: generated-301
  args: {name: skygf jr ada king jr e skygf ada king s}
  expected: sjakjesaks
- id: generated-302
  args: {name: ada king enxve ada king ada king  ada ki}
  expected: akeakakak
- id: generated-303
  args: {name: 'ada king  ada king ada king nt '}
  expected: akakakn
- id: generated-304
  args: {name: angjxxllmlpwbjubbfzmkpkptenzqfpwumnuneqv}
  expected: a
- id: generated-305
  args: {name: ada king j ada k}
  expected: akjak
- id: generated-306
  args: {name: 'dganika '}
  expected: d
- id: generated-307
  args: {name: dbdddddbdddbdbbbbbddbbbbbdbbbddbbbdddddb}
  expected: d
- id: generated-308
  args: {name: 's com s '}
  expected: scs
- id: generated-309
  args: {name: lk  ada king lk  lk lk ada king ada king}
  expected: laklllakak
- id: generated-310
  args: {name: h ada king  ada king ada king h h  ada k}
  expected: hakakakhhak
- id: generated-311
  args: {name: 'zbr '}
  expected: z
- id: generated-312
  args: {name: lc  hg jz ig lc hg}
  expected: lhjilh
- id: generated-313
  args: {name: jbadj typj  jbadj ada king a}
  expected: jtjaka
- id: generated-314
  args: {name: p bsjy}
  expected: pb
- id: generated-315
  args: {name: 'ada king  csiz s ada king '}
  expected: akcsak
- id: generated-316
  args: {name: ada king ada king ada king nl}
  expected: akakakn
- id: generated-317
  args: {name: xhtew  p xhtew ada king p p ada king xh}
  expected: xpxakppakx
- id: generated-318
  args: {name: pnjg ada kin}
  expected: pak
- id: generated-319
  args: {name: ada king ada kin}
  expected: akak
- id: generated-320
  args: {name: spdo ada king ada king  lknen ada king l}
  expected: sakaklakl
- id: generated-321
  args: {name: 'gu '}
  expected: g
- id: generated-322
  args: {name: 'ada king r r ada king ada king r '}
  expected: akrrakakr
- id: generated-323
  args: {name: ddxxdxxxddxddxxxddxd}
  expected: d
- id: generated-324
  args: {name: gjjd vcgx vc}
  expected: gvv
- id: generated-325
  args: {name: 'brqf  brqf st  st '}
  expected: bbss
- id: generated-326
  args: {name: 'ocb ada king ada king ocb ocb ada king '}
  expected: oakakooak
- id: generated-327
  args: {name: n  wmhso n zto zto  n wmhso ada king cpj}
  expected: nwnzznwakc
- id: generated-328
  args: {name: bvsgc rpp ada king ada king bvsgc  ada k}
  expected: brakakbak
- id: generated-329
  args: {name: h  jc jc h ada king h h ada king h ywtfg}
  expected: hjjhakhhakhy
- id: generated-330
  args: {name: af af ada king rpmdx ada king rpmdx wqsp}
  expected: aaakrakrw
- id: generated-331
  args: {name: dmviynmrlpcysd bdiilxcva wlbhqjywhfcjme}
  expected: dbw
- id: generated-332
  args: {name: ada king m m ada king m a}
  expected: akmmakma
- id: generated-333
  args: {name: agscxttsuuzzfuijbweldr}
  expected: a
- id: generated-334
  args: {name: ddkdddkddkdddkkkkkkddddkkkkkkdkkdk}
  expected: d
- id: generated-335
  args: {name: ypsbqn gpwkgzkjxcrxqnucbvghavilus}
  expected: yg
- id: generated-336
  args: {name: ebphrcwayisgixcauanatoapwlexpmtndwqrauol}
  expected: e
- id: generated-337
  args: {name: ada king ada king  ada king jhbr ada kin}
  expected: akakakjak
- id: generated-338
  args: {name: irstxnc rzjctsuk}
  expected: ir
- id: generated-339
  args: {name: ada king f f vfl tyoy  ada king f tyoy t}
  expected: akffvtakftt
- id: generated-340
  args: {name: o qpx qpx  jcdo o e ad}
  expected: oqqjoea
- id: generated-341
  args: {name: ada king j j  t}
  expected: akjjt
- id: generated-342
  args: {name: 'm  m lzpn m lzpn ada king  '}
  expected: mmlmlak
- id: generated-343
  args: {name: odxudexgpapebhaj}
  expected: o
- id: generated-344
  args: {name: qddydqyqdydyqqqdqyyydqdqqyqyq}
  expected: q
- id: generated-345
  args: {name: je tybyu sn}
  expected: jts
- id: generated-346
  args: {name: w ada king oe dxvhe dxvhe oe h oe  dxvh}
  expected: wakoddohod
- id: generated-347
  args: {name: siuu w y  ada king siuu w  ada king w  k}
  expected: swyakswakwk
- id: generated-348
  args: {name: 'agnkdai '}
  expected: a
- id: generated-349
  args: {name: xj  vo inp ada king inp inp xj v}
  expected: xviakiixv
- id: generated-350
  args: {name: bhoep  a}
  expected: ba
- id: generated-351
  args: {name: ljllljjj}
  expected: l
- id: generated-352
  args: {name: wvucllzpeawvykbtdckuus ksbugs}
  expected: wk
- id: generated-353
  args: {name: ll l   l  l       ll   ll l lll  l    l}
  expected: llllllllll
- id: generated-354
  args: {name: 'qcms  myeah ada king '}
  expected: qmak
- id: generated-355
  args: {name: 'v dkhc ada king riwds key riwds riwds '}
  expected: vdakrkrr
- id: generated-356
  args: {name: ffffffqqfqqfqfqqqf}
  expected: f
- id: generated-357
  args: {name: uukov tfi}
  expected: ut
- id: generated-358
  args: {name: vvvvvvvvvvvvvv}
  expected: v
- id: generated-359
  args: {name: 'ada king  '}
  expected: ak
- id: generated-360
  args: {name: 'ada king tc  bpqod  cqvyu  '}
  expected: aktbc
- id: generated-361
  args: {name: 'pm  pm pls '}
  expected: ppp
- id: generated-362
  args: {name: '  '}
  expected: ''
- id: generated-363
  args: {name: 'cm ada king hl cm cm ada king  ada king '}
  expected: cakhccakak
- id: generated-364
  args: {name: hnb wme l k}
  expected: hwlk
- id: generated-365
  args: {name: 'ada king u ui ada king ui u rha '}
  expected: akuuakuur
- id: generated-366
  args: {name: na akdig}
  expected: na
- id: generated-367
  args: {name: e ibckl  styl ada ki}
  expected: eisak
- id: generated-368
  args: {name: cfhy numghmfpjgoaqgiaxmdlte}
  expected: cn
- id: generated-369
  args: {name: fumgjmtn}
  expected: f
- id: generated-370
  args: {name: j j tsvq eks eks  tsvq  eks j tsvq re re}
  expected: jjteetejtrr
- id: generated-371
  args: {name: ebffwqjczvktjhxomqpeudpdpgxvcfwbnf}
  expected: e
- id: generated-372
  args: {name: nle hoezo}
  expected: nh
- id: generated-373
  args: {name: ' gdinaak'}
  expected: g
- id: generated-374
  args: {name: ejszilegjsyez ceq}
  expected: ec
- id: generated-375
  args: {name: ky}
  expected: k
- id: generated-376
  args: {name: idgna ka}
  expected: ik
- id: generated-377
  args: {name: 'ada king jx ada king jx jx ada king '}
  expected: akjakjjak
- id: generated-378
  args: {name: dzu q}
  expected: dq
- id: generated-379
  args: {name: idn kaga}
  expected: ik
- id: generated-380
  args: {name: azkffnr bxnzcljbwkvdm}
  expected: ab
- id: generated-381
  args: {name: aaaaaaaaaaaaaaaaaaaa}
  expected: a
- id: generated-382
  args: {name: rrrrrrrrrrrrrrrrrrrrrrrrrrrrr}
  expected: r
- id: generated-383
  args: {name: ybc sve ybc ybc ybc  yb}
  expected: ysyyyy
- id: generated-384
  args: {name: b b ada king b ada king ada king ada kin}
  expected: bbakbakakak
- id: generated-385
  args: {name: vvdvvvdvddddvdddddvdvdvdvdvvvvddddvvv}
  expected: v
- id: generated-386
  args: {name: wgdl wgdl ex  ex a ada king wgdl ada kin}
  expected: wweeaakwak
- id: generated-387
  args: {name: 'pg pg xyv pg '}
  expected: ppxp
- id: generated-388
  args: {name: hhhoe elyd xqs  ysgbz xqs y}
  expected: hexyxy
- id: generated-389
  args: {name: heow}
  expected: h
- id: generated-390
  args: {name: ada king ada king w wfkai imbbb w sk imb}
  expected: akakwwiwsi
- id: generated-391
  args: {name: mdddmdddmvvmddvdmmdvmmmmmmmmvmmvvdvdvmvv}
  expected: m
- id: generated-392
  args: {name: bv rcgj p ada king rcg}
  expected: brpakr
- id: generated-393
  args: {name: dk  cepq ada king  yfqjc c}
  expected: dcakyc
- id: generated-394
  args: {name: dlmq ada king dlmq csep  zxhyv  zxhyv  c}
  expected: dakdczzc
- id: generated-395
  args: {name: gfulsleksodzuipqywfmtsgisxgkm doumsrvyc}
  expected: gd
- id: generated-396
  args: {name: bbdbdb}
  expected: b
- id: generated-397
  args: {name: lgmdrtlwyfsqvyxxi n}
  expected: ln
- id: generated-398
  args: {name: dignk aa}
  expected: da
- id: generated-399
  args: {name: xxxxxxxxxxxxxxxxx}
  expected: x
- id: generated-400
  args: {name: tttxxxxttxtxtxxxxtxxxtxtttttttxtxt}
  expected: t
- id: generated-401
  args: {name: 'kxj ada king bzgpn kxj  bzgpn kxj bzgpn '}
  expected: kakbkbkb
- id: generated-402
  args: {name: xu mvb}
  expected: xm
- id: generated-403
  args: {name: x}
  expected: x
- id: generated-404
  args: {name: mm}
  expected: m
- id: generated-405
  args: {name: 'qvqu qvqu qqodg qvqu bg ngd bg imqa ada '}
  expected: qqqqbnbia
- id: generated-406
  args: {name: wzmgd ada king mwkb mwkb mwkb wzmgd  mwk}
  expected: wakmmmwm
- id: generated-407
  args: {name: k}
  expected: k
- id: generated-408
  args: {name: rqxyk rqxyk ada king ada}
  expected: rraka
- id: generated-409
  args: {name: fypfcmtk}
  expected: f
- id: generated-410
  args: {name: u zlbcg qq  zlbcg ada king zlbcg qq qq a}
  expected: uzqzakzqqa
- id: generated-411
  args: {name: vtcgvrzvyobikmvimnodzukvprjczheeaibrrxff}
  expected: v
- id: generated-412
  args: {name: zwm epldczads fxwdofq rshglqupqnlch}
  expected: zefr
- id: generated-413
  args: {name: ada king kkqy ada king k ada king ada ki}
  expected: akkakkakak
- id: generated-414
  args: {name: 'vnk venaf '}
  expected: vv
- id: generated-415
  args: {name: bvmztfrj}
  expected: b
- id: generated-416
  args: {name: lom coqb ada king lom  coqb lom}
  expected: lcaklcl
- id: generated-417
  args: {name: ' ki'}
  expected: k
- id: generated-418
  args: {name: 'i '}
  expected: i
- id: generated-419
  args: {name: adankg i}
  expected: ai
- id: generated-420
  args: {name: xmkz jfucw}
  expected: xj
- id: generated-421
  args: {name: v}
  expected: v
- id: generated-422
  args: {name: fjpr  fjpr fjpr ywjsw  ywjsw ada king}
  expected: fffyyak
- id: generated-423
  args: {name: vssasaaaavaavaassvvvvvvssaavaavaaaasassv}
  expected: v
- id: generated-424
  args: {name: bt ada king svf bt ceazm ceazm ceazm ada}
  expected: baksbccca
- id: generated-425
  args: {name: ada king ada king sqf ada ki}
  expected: akaksak
- id: generated-426
  args: {name: drqw xltru drqw ew  ckbln g g ck drqw ad}
  expected: dxdecggcda
- id: generated-427
  args: {name: in}
  expected: i
- id: generated-428
  args: {name: rusecerocxthaxofsortehksnsedyzkvqohyeku}
  expected: r
- id: generated-429
  args: {name: b jhj b}
  expected: bjb
- id: generated-430
  args: {name: ddcccdcdccdddcdcdcddddddcdcddddccddccccd}
  expected: d
- id: generated-431
  args: {name: yyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyy}
  expected: y
- id: generated-432
  args: {name: qoghhfi ksbuxyvcxcbgemptoijejefikjeenrno}
  expected: qk
- id: generated-433
  args: {name: ddmmddmyyymmddmdmmyy}
  expected: d
- id: generated-434
  args: {name: jzezuvmpl}
  expected: j
- id: generated-435
  args: {name: 'cs '}
  expected: c
- id: generated-436
  args: {name: radonplig}
  expected: r
- id: generated-437
  args: {name: jxu  ada king  ada ki}
  expected: jakak
- id: generated-438
  args: {name: d d    cd c dcddcdcc dccd    cc cddd dc}
  expected: ddccddccd
- id: generated-439
  args: {name: j  ada king fqutb j  ad}
  expected: jakfja
- id: generated-440
  args: {name: 'aaggaa agg aaaaagaag gg  gg gg aaaa gag '}
  expected: aaagggag
- id: generated-441
  args: {name: zczzczoozccooocczoozczzcz}
  expected: z
- id: generated-442
  args: {name: f}
  expected: f
- id: generated-443
  args: {name: sb sb vurk gjcq gjcq sb sb sb sb vurk vu}
  expected: ssvggssssvv
- id: generated-444
  args: {name: 'ada king ada king ada '}
  expected: akaka
- id: generated-445
  args: {name: gbvvvectgtuqdljqrt szgykomxizji}
  expected: gs
- id: generated-446
  args: {name: d}
  expected: d
- id: generated-447
  args: {name: w qpev jjm ada king qpev ada kin}
  expected: wqjakqak
- id: generated-448
  args: {name: pdtso pdts}
  expected: pp
- id: generated-449
  args: {name: edfrjseebaqgopwgguuemcnxdufqvpctjefugsc}
  expected: e
- id: generated-450
  args: {name: xpbe qaq qaq ccouc ada king}
  expected: xqqcak
- id: generated-451
  args: {name: zk}
  expected: z
- id: generated-452
  args: {name: b b  qwjwl  xnud  xnu}
  expected: bbqxx
- id: generated-453
  args: {name: exyx sjcip ada king f bacnc}
  expected: esakfb
- id: generated-454
  args: {name: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx}
  expected: x
- id: generated-455
  args: {name: 'ada king cls ka ada king cls bzgif '}
  expected: akckakcb
- id: generated-456
  args: {name: ztqlighwliwuiqgbomnab}
  expected: z
- id: generated-457
  args: {name: hemmeh}
  expected: h
- id: generated-458
  args: {name: s ickcoysohabbrjvjvajxcbqndkp sfrokkgtfw}
  expected: sis
- id: generated-459
  args: {name: rjzfudihdemdeqpivfiiwxyrqelvxcz yzffhisf}
  expected: ry
- id: generated-460
  args: {name: zzzzzzzzzzzzzzzz}
  expected: z
- id: generated-461
  args: {name: hzolx  hzolx ada king ada king fzcq  fzc}
  expected: hhakakff
- id: generated-462
  args: {name: ada king m  ada king a}
  expected: akmaka
- id: generated-463
  args: {name: 'xl xl wyly ada king wyly xl wyly xl xl  '}
  expected: xxwakwxwxx
- id: generated-464
  args: {name: eeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeee}
  expected: e
- id: generated-465
  args: {name: ada k}
  expected: ak
- id: generated-466
  args: {name: 'kq kq xka  sf kq kq xka  '}
  expected: kkxskkx
- id: generated-467
  args: {name: ahnmj ahnmj zy}
  expected: aaz
- id: generated-468
  args: {name: bcwpzzuxr}
  expected: b
- id: generated-469
  args: {name: mngkb qlnf iqnh}
  expected: mqi
- id: generated-470
  args: {name: ada king ada king gsb}
  expected: akakg
- id: generated-471
  args: {name: ' bgeu'}
  expected: b
- id: generated-472
  args: {name: h ad}
  expected: ha
- id: generated-473
  args: {name: ada king qr uq uq ad}
  expected: akquua
- id: generated-474
  args: {name: adg iakn}
  expected: ai
- id: generated-475
  args: {name: na kadgi}
  expected: nk
- id: generated-476
  args: {name: 'knxz vx knxz vx w '}
  expected: kvkvw
- id: generated-477
  args: {name: r r esxe ada king r r  qi}
  expected: rreakrrq
- id: generated-478
  args: {name: ffxlv ybzi  uigq oec ybzi ne ne ybzi  ne}
  expected: fyuoynnyn
- id: generated-479
  args: {name: ada king ifvn la mtjua ada k}
  expected: akilmak
- id: generated-480
  args: {name: d  d dddd dddddd dddd d  d}
  expected: ddddddd
- id: generated-481
  args: {name: ooooooooooooooooooooooooooooooooooooooo}
  expected: o
- id: generated-482
  args: {name: a ci ada king ada king ci ada king  imey}
  expected: acakakcaki
- id: generated-483
  args: {name: fffffv}
  expected: f
- id: generated-484
  args: {name: tyt tyt tyt}
  expected: ttt
- id: generated-485
  args: {name: tjgjgfav kicdbkjif ivxccluckmix}
  expected: tki
- id: generated-486
  args: {name: jjj}
  expected: j
- id: generated-487
  args: {name: bbfffbbbfbbfffffbfbfbfbbfbbbffffffbbbbbb}
  expected: b
- id: generated-488
  args: {name: t hy nv  ra  t hy uu  h}
  expected: thnrthuh
- id: generated-489
  args: {name: 's s s w '}
  expected: sssw
- id: generated-490
  args: {name: yjb yjb ada king jlad qmkvv ada k}
  expected: yyakjqak
- id: generated-491
  args: {name: jsdsk qw}
  expected: jq
- id: generated-492
  args: {name: bbbbbbbbbbbbbbbbbbbbbbbbb}
  expected: b
- id: generated-493
  args: {name: bg bg bg poheh trg bg tn bg tn bg poheh}
  expected: bbbptbtbtbp
- id: generated-494
  args: {name: 'bu ada king  i bu r ada king  i bu  ada '}
  expected: bakibrakiba
- id: generated-495
  args: {name: ada king ad}
  expected: aka
- id: generated-496
  args: {name: xho jhtv hkrgg zppnqojdjowe soimhzrsbvbo}
  expected: xjhzs
- id: generated-497
  args: {name: 'asot '}
  expected: a
- id: generated-498
  args: {name: qkzqv a}
  expected: qa
- id: generated-499
  args: {name: vk vk bx}
  expected: vvb
- id: generated-500
  args: {name: si ada king whbcd whbcd yoknd ada}
  expected: sakwwya
