// SAFER+. In the byte order of its known answers, the algorithm's byte 1 is the least significant of a key or
// block. The rounds are cut into one step more than there are of them, each with two subkeys: see
// cipher_round.
`define BLOCK_BITS 128
`define ROUNDS (KEY_BITS / 16 + 1)
`define SUBKEY_BITS 256
`define WALK_BITS (KEY_BITS + 8)

// The bytes that take the first subkey by XOR and then go through exp. The others add it and go through log.
`define XOR_FIRST 16'b1001_1001_1001_1001
// 45 to the power of the index, modulo 257.
`define EXP { \
    128'h01_2d_e2_93_be_45_15_ae_78_03_87_a4_b8_38_cf_3f, \
    128'h08_67_09_94_eb_26_a8_6b_bd_18_34_1b_bb_bf_72_f7, \
    128'h40_35_48_9c_51_2f_3b_55_e3_c0_9f_d8_d3_f3_8d_b1, \
    128'hff_a7_3e_dc_86_77_d7_a6_11_fb_f4_ba_92_91_64_83, \
    128'hf1_33_ef_da_2c_b5_b2_2b_88_d1_99_cb_8c_84_1d_14, \
    128'h81_97_71_ca_5f_a3_8b_57_3c_82_c4_52_5c_1c_e8_a0, \
    128'h04_b4_85_4a_f6_13_54_b6_df_0c_1a_8e_de_e0_39_fc, \
    128'h20_9b_24_4e_a9_98_9e_ab_f2_60_d0_6c_ea_fa_c7_d9, \
    128'h00_d4_1f_6e_43_bc_ec_53_89_fe_7a_5d_49_c9_32_c2, \
    128'hf9_9a_f8_6d_16_db_59_96_44_e9_cd_e6_46_42_8f_0a, \
    128'hc1_cc_b9_65_b0_d2_c6_ac_1e_41_62_29_2e_0e_74_50, \
    128'h02_5a_c3_25_7b_8a_2a_5b_f0_06_0d_47_6f_70_9d_7e, \
    128'h10_ce_12_27_d5_4c_4f_d6_79_30_68_36_75_7d_e4_ed, \
    128'h80_6a_90_37_a2_5e_76_aa_c5_7f_3d_af_a5_e5_19_61, \
    128'hfd_4d_7c_b7_0b_ee_ad_4b_22_f5_e7_73_23_21_c8_05, \
    128'he1_66_dd_b3_58_69_63_56_0f_a1_31_95_17_07_3a_28}

`include "rtl/cores.vh"
`include "rtl/adder.v"
`include "rtl/sbox_layer.v"
`include "rtl/plain/cipher_edge.v"
`include "rtl/walk/cipher_schedule.v"
`include "saferplus_keying.v"
`include "saferplus_sboxes.v"
`include "saferplus_pair.v"
`include "saferplus_linear.v"
`include "cipher_round.v"
`include "cipher_key_entry.v"
`include "cipher_key_step.v"
