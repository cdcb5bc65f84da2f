// The S-box on each byte of a half.
module e2_sboxes (
    input  [63:0] x_i,
    output [63:0] y_o
);
  localparam [2047:0] SBOX = {
    128'he1_42_3e_81_4e_17_9e_fd_b4_3f_2c_da_31_1e_e0_41,
    128'hcc_f3_82_7d_7c_12_8e_bb_e4_58_15_d5_6f_e9_4c_4b,
    128'h35_7b_5a_9a_90_45_bc_f8_79_d6_1b_88_02_ab_cf_64,
    128'h09_0c_f0_01_a4_b0_f6_93_43_63_86_dc_11_a5_83_8b,
    128'hc9_d0_19_95_6a_a1_5c_24_6e_50_21_80_2f_e7_53_0f,
    128'h91_22_04_ed_a6_48_49_67_ec_f7_c0_39_ce_f2_2d_be,
    128'h5d_1c_e3_87_07_0d_7a_f4_fb_32_f5_8c_db_8f_25_96,
    128'ha8_ea_cd_33_65_54_06_8d_89_0a_5e_d9_16_0e_71_6c,
    128'h0b_ff_60_d2_2e_d3_c8_55_c2_23_b7_74_e2_9b_df_77,
    128'h2b_b9_3c_62_13_e5_94_34_b1_27_84_9f_d7_51_00_61,
    128'had_85_73_03_08_40_ef_68_fe_97_1f_de_af_66_e8_b8,
    128'hae_bd_b3_eb_c6_6b_47_a9_d8_a7_72_ee_1d_7e_aa_b6,
    128'h75_cb_d4_30_69_20_7f_37_5b_9d_78_a3_f1_76_fa_05,
    128'h3d_3a_44_57_3b_ca_c7_8a_18_46_9c_bf_ba_38_56_1a,
    128'h92_4d_26_29_a2_98_10_99_70_a0_c5_28_c1_6d_14_ac,
    128'hf9_5f_4f_c4_c3_d1_fc_dd_b2_59_e6_b5_36_52_4a_2a
  };

  genvar n;
  for (n = 0; n < 64; n = n + 8) begin : box
    lookup #(8, 8, SBOX) sbox (.x_i(x_i[n+:8]), .y_o(y_o[n+:8]));
  end
endmodule
