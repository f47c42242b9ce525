using UnrealBuildTool;

public class Facett : ModuleRules
{
	public Facett(ReadOnlyTargetRules Target) : base(Target)
	{
		PCHUsage = PCHUsageMode.UseExplicitOrSharedPCHs;
		PublicDependencyModuleNames.AddRange(new string[] { "Core", "CoreUObject", "Engine", "FacettLibrary" });
		PrivateDependencyModuleNames.AddRange(new string[] { "ProceduralMeshComponent", "Projects" });
	}
}
